package dev.sqlguard.service.config.snapshot;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sqlguard.features.lex.Dialect;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a database's catalog said, without any of its rows. Lists are kept in name order, so that
 * two snapshots of one database are the same text.
 *
 * @param dialect {@code postgresql}, {@code mysql} or {@code sqlite}
 * @param warnings what the role that took the snapshot could not see
 */
public record Snapshot(
    int version,
    String dialect,
    List<String> warnings,
    List<Table> tables,
    List<Routine> routines) {
  /** The newest format that this release reads, and the one that it writes. */
  public static final int VERSION = 1;

  public Snapshot {
    if (Dialect.named(required(dialect, "dialect")) == Dialect.UNKNOWN) {
      throw new IllegalArgumentException("dialect must be postgresql, mysql or sqlite");
    }
    warnings = copy(warnings);
    tables = sorted(tables, Comparator.comparing(Table::schema).thenComparing(Table::name));
    routines =
        sorted(
            routines,
            Comparator.comparing(Routine::schema)
                .thenComparing(Routine::name)
                .thenComparing(Routine::arguments));
  }

  /**
   * A table or view.
   *
   * @param rows an estimate; null when the database has none
   * @param keys the primary key first, then the other unique sets of columns
   * @param inherits the tables of which this is a partition or child
   * @param definition a view's query; empty when it could not be read
   */
  public record Table(
      String schema,
      String name,
      Kind kind,
      @Nullable Long rows,
      String comment,
      List<Column> columns,
      List<List<String>> keys,
      List<ForeignKey> foreignKeys,
      List<String> inherits,
      String definition,
      List<Trigger> triggers) {
    public Table {
      schema = text(schema);
      required(name, "name");
      required(kind, "kind");
      comment = text(comment);
      columns = copy(columns);
      keys = copy(keys).stream().map(Snapshot::copy).toList();
      foreignKeys = sorted(foreignKeys, Comparator.comparing(ForeignKey::toString));
      inherits = copy(inherits);
      definition = text(definition);
      triggers = sorted(triggers, Comparator.comparing(Trigger::name));
    }

    public Table withColumns(List<Column> changed) {
      return new Table(
          schema,
          name,
          kind,
          rows,
          comment,
          changed,
          keys,
          foreignKeys,
          inherits,
          definition,
          triggers);
    }
  }

  /** What a {@link Table} is. */
  public enum Kind {
    @JsonProperty("table")
    TABLE,
    @JsonProperty("view")
    VIEW,
    @JsonProperty("materialized_view")
    MATERIALIZED_VIEW
  }

  /**
   * A column.
   *
   * @param sensitivity null leaves it to the column's name, or to the query of its view
   */
  public record Column(String name, String type, String comment, @Nullable Label sensitivity) {
    public Column {
      required(name, "name");
      type = text(type);
      comment = text(comment);
    }
  }

  /** What a column holds. */
  public enum Label {
    @JsonProperty("none")
    NONE,
    @JsonProperty("maybe_personal")
    MAYBE_PERSONAL,
    @JsonProperty("maybe_secret")
    MAYBE_SECRET,
    @JsonProperty("personal")
    PERSONAL,
    @JsonProperty("secret")
    SECRET
  }

  /** A reference to a parent table. An action is null when it changes no row of the child. */
  public record ForeignKey(
      List<String> columns,
      String parent,
      List<String> parentColumns,
      @Nullable Action onDelete,
      @Nullable Action onUpdate) {
    public ForeignKey {
      columns = copy(columns);
      required(parent, "parent");
      parentColumns = copy(parentColumns);
    }
  }

  /** What a change of the parent does to the child's rows. */
  public enum Action {
    @JsonProperty("cascade")
    CASCADE,
    @JsonProperty("set_null")
    SET_NULL,
    @JsonProperty("set_default")
    SET_DEFAULT
  }

  /**
   * A trigger, or a PostgreSQL rule.
   *
   * @param columns those of {@code UPDATE OF}
   * @param body its statements; empty when they could not be read
   */
  public record Trigger(
      String name, Timing timing, List<Event> events, List<String> columns, String body) {
    public Trigger {
      required(name, "name");
      required(timing, "timing");
      events = copy(required(events, "events"));
      columns = copy(columns);
      body = text(body);
    }
  }

  /** When a trigger runs. A rule runs after its statement, or instead of it. */
  public enum Timing {
    @JsonProperty("before")
    BEFORE,
    @JsonProperty("after")
    AFTER,
    @JsonProperty("instead")
    INSTEAD
  }

  /** What sets a trigger off. */
  public enum Event {
    @JsonProperty("insert")
    INSERT,
    @JsonProperty("update")
    UPDATE,
    @JsonProperty("delete")
    DELETE,
    @JsonProperty("truncate")
    TRUNCATE
  }

  /**
   * A function or procedure.
   *
   * @param returns empty for a procedure
   * @param volatility what it declares, which is believed only of compiled code
   * @param body empty when it could not be read, or is not SQL
   */
  public record Routine(
      String schema,
      String name,
      String arguments,
      String returns,
      String language,
      Volatility volatility,
      String body) {
    public Routine {
      schema = text(schema);
      required(name, "name");
      arguments = text(arguments);
      returns = text(returns);
      required(language, "language");
      required(volatility, "volatility");
      body = text(body);
    }
  }

  /** What a routine declares of itself, in PostgreSQL's terms. */
  public enum Volatility {
    @JsonProperty("immutable")
    IMMUTABLE,
    @JsonProperty("stable")
    STABLE,
    @JsonProperty("volatile")
    VOLATILE
  }

  /**
   * Reads a snapshot file.
   *
   * @throws IOException with a message for the user, which names the file and the cause
   */
  public static Snapshot read(Path file) throws IOException {
    return SnapshotFile.read(file);
  }

  /** Writes the file whole or not at all. */
  public void write(Path file) throws IOException {
    SnapshotFile.write(this, file);
  }

  /** The text of the file. */
  public String json() {
    return SnapshotFile.json(this);
  }

  /** The text for {@code Context.schema}. It is built on each call, so keep it. */
  public String schema() {
    return SchemaText.of(this);
  }

  private static <T> T required(@Nullable T value, String field) {
    if (value == null) {
      throw new IllegalArgumentException(field + " is missing");
    }
    return value;
  }

  private static String text(@Nullable String value) {
    return value == null ? "" : value;
  }

  private static <T> List<T> copy(@Nullable List<T> list) {
    return list == null
        ? List.of()
        : list.stream().map(item -> required(item, "an item of a list")).toList();
  }

  private static <T> List<T> sorted(@Nullable List<T> list, Comparator<T> order) {
    return copy(list).stream().sorted(order).toList();
  }
}
