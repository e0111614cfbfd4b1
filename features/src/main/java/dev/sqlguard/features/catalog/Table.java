package dev.sqlguard.features.catalog;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A table or view of the schema. Names keep the schema's spelling; compare them without case.
 *
 * @param keys the declared sets of columns that are unique
 * @param viewSql the defining query of a view, or empty
 * @param rest the rating of the columns not listed; empty when {@code columns} is all of them
 * @param sources for a view that an earlier statement made, the tables beneath it
 */
public record Table(
    String name,
    List<Column> columns,
    List<List<String>> keys,
    List<ForeignKey> foreignKeys,
    String viewSql,
    List<Trigger> triggers,
    Optional<Rating> rest,
    List<String> sources) {

  /**
   * A column, with the comment that the schema gives it.
   *
   * @param textual its declared type is a string type
   */
  public record Column(String name, String comment, Rating rating, boolean textual) {
    public Column(String name, String comment, Rating rating) {
      this(name, comment, rating, false);
    }

    public Sensitivity sensitivity() {
      return rating.sensitivity();
    }
  }

  /**
   * A reference from this table to {@code parent}.
   *
   * @param deletesOnDelete the change on delete removes rows rather than clearing the reference
   */
  public record ForeignKey(
      List<String> columns,
      String parent,
      boolean changesOnDelete,
      boolean changesOnUpdate,
      boolean deletesOnDelete) {}

  /**
   * A trigger or rule on this table.
   *
   * @param events some of {@code insert}, {@code update}, {@code delete} and {@code truncate}
   * @param columns those of {@code UPDATE OF}
   * @param instead it runs in the statement's place
   * @param body its code; empty when that could not be read
   */
  public record Trigger(Set<String> events, List<String> columns, boolean instead, String body) {
    /** A body that runs only under a condition, which may be empty. */
    public static String guarded(String condition, String body) {
      return condition.isEmpty() || body.isEmpty()
          ? body
          : "IF " + condition + " THEN " + body + "; END IF";
    }
  }

  Table rated(List<Column> newColumns, Optional<Rating> newRest) {
    return new Table(name, newColumns, keys, foreignKeys, viewSql, triggers, newRest, sources);
  }

  public Optional<Column> column(String name) {
    return columns.stream().filter(column -> column.name().equalsIgnoreCase(name)).findFirst();
  }
}
