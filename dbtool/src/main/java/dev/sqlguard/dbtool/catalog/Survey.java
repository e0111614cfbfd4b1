package dev.sqlguard.dbtool.catalog;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.text.Words;
import dev.sqlguard.service.config.snapshot.Snapshot;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A snapshot while its parts are being read. */
final class Survey {
  private static final int NAMES_SHOWN = 5;

  /** Two digits are all that an estimate is good for, and keep the file from changing daily. */
  private static final MathContext ESTIMATE = new MathContext(2);

  /** Takes one row of a catalog query. */
  interface RowReader {
    void read(ResultSet row) throws SQLException;
  }

  /** A table or view so far. */
  static final class Entry {
    final String schema;
    final String name;
    final Snapshot.Kind kind;
    final List<Snapshot.Column> columns = new ArrayList<>();
    final List<List<String>> keys = new ArrayList<>();
    final List<Snapshot.ForeignKey> foreignKeys = new ArrayList<>();
    final List<String> inherits = new ArrayList<>();
    final List<Snapshot.Trigger> triggers = new ArrayList<>();
    long rows = -1;
    String comment = "";
    String definition = "";

    private Entry(String schema, String name, Snapshot.Kind kind) {
      this.schema = schema;
      this.name = name;
      this.kind = kind;
    }

    private Snapshot.Table table() {
      return new Snapshot.Table(
          schema,
          name,
          kind,
          rows < 0 ? null : Long.valueOf(BigDecimal.valueOf(rows).round(ESTIMATE).longValue()),
          comment,
          columns,
          keys.stream().distinct().toList(),
          foreignKeys.stream().distinct().toList(),
          inherits,
          definition,
          triggers);
    }
  }

  final List<Snapshot.Routine> routines = new ArrayList<>();
  final List<String> warnings = new ArrayList<>();

  /** The folded names of tables and columns, where the engine needs them to tell a string. */
  final Set<String> names = new HashSet<>();

  private final Connection connection;
  private final Dialect dialect;
  private final Map<List<String>, Entry> entries = new LinkedHashMap<>();

  Survey(Connection connection, Dialect dialect) {
    this.connection = connection;
    this.dialect = dialect;
  }

  void each(String sql, RowReader reader) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      try (ResultSet rows = statement.executeQuery(sql)) {
        while (rows.next()) {
          reader.read(rows);
        }
      }
    }
  }

  Entry add(String schema, String name, Snapshot.Kind kind) {
    Entry entry = new Entry(schema, name, kind);
    entries.put(List.of(schema, name), entry);
    return entry;
  }

  /** The table that a row's first two columns name; a throwaway for one that was not listed. */
  Entry of(ResultSet row) throws SQLException {
    Entry entry = entries.get(List.of(text(row, 1), text(row, 2)));
    return entry == null ? new Entry("", "", Snapshot.Kind.TABLE) : entry;
  }

  List<Entry> entries() {
    return List.copyOf(entries.values());
  }

  String redacted(String definition) {
    return Redaction.of(definition, dialect, name -> names.contains(Words.fold(name)));
  }

  Snapshot snapshot() {
    List<Snapshot.Table> tables = entries.values().stream().map(Entry::table).toList();
    Stream<String> views =
        tables.stream()
            .filter(table -> table.kind() != Snapshot.Kind.TABLE && table.definition().isEmpty())
            .map(Snapshot.Table::name);
    Stream<String> triggers =
        tables.stream()
            .flatMap(table -> table.triggers().stream())
            .filter(trigger -> trigger.body().isEmpty())
            .map(Snapshot.Trigger::name);
    Stream<String> bodies =
        routines.stream()
            .filter(routine -> routine.body().isEmpty() && routine.language().endsWith("sql"))
            .map(Snapshot.Routine::name);
    List<String> unread = Stream.of(views, triggers, bodies).flatMap(s -> s).sorted().toList();
    if (!unread.isEmpty()) {
      warnings.add(
          "These definitions could not be read, so a statement that uses one has unknown effects: "
              + some(unread)
              + (dialect == Dialect.MYSQL
                  ? ". Take the snapshot with a role that has SHOW VIEW and can read routines."
                  : "."));
    }
    return new Snapshot(
        Snapshot.VERSION, Ascii.toLowerCase(dialect.name()), warnings, tables, routines);
  }

  static String some(List<String> names) {
    int more = names.size() - NAMES_SHOWN;
    return more <= 0
        ? String.join(", ", names)
        : String.join(", ", names.subList(0, NAMES_SHOWN)) + " and " + more + " more";
  }

  static String text(ResultSet row, int column) throws SQLException {
    return Strings.nullToEmpty(row.getString(column));
  }

  /** Reads a referential action as the standard spells it. */
  static Snapshot.@Nullable Action action(String rule) {
    return switch (rule) {
      case "CASCADE" -> Snapshot.Action.CASCADE;
      case "SET NULL" -> Snapshot.Action.SET_NULL;
      case "SET DEFAULT" -> Snapshot.Action.SET_DEFAULT;
      default -> null;
    };
  }
}
