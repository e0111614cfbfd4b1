package dev.sqlguard.features.catalog;

import java.util.List;

/**
 * A table or view of the schema. Names keep the schema's spelling; compare them without case.
 *
 * @param keys the declared sets of columns that are unique
 * @param viewSql the defining query of a view, or empty
 */
public record Table(
    String name,
    List<Column> columns,
    List<List<String>> keys,
    List<ForeignKey> foreignKeys,
    String viewSql) {

  /** A column, with the comment that the schema gives it. */
  public record Column(String name, String comment, Sensitivity sensitivity) {}

  /** A reference from this table to {@code parent}. */
  public record ForeignKey(
      List<String> columns, String parent, boolean changesOnDelete, boolean changesOnUpdate) {}
}
