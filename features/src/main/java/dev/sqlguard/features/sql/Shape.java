package dev.sqlguard.features.sql;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.catalog.Table;
import java.util.List;

/**
 * The data that a statement touches.
 *
 * @param tables every real table named, read or written, and those beneath its views; no CTEs
 * @param columns every column used anywhere, with {@code *} expanded where the schema allows
 * @param catalogOnly it reads only the database's own catalog, as SHOW and plain EXPLAIN do
 * @param exact false when taken from tokens alone, so that columns are a cautious superset
 * @param made the tables that it creates, renames or copies values into, as they are afterwards
 */
public record Shape(
    List<Name> tables,
    List<ColumnRef> columns,
    List<Literal> literals,
    List<RowChange> changes,
    Output output,
    List<Term> canonical,
    boolean catalogOnly,
    boolean exact,
    List<Table> made) {

  /** The catalog that later statements see. */
  public Catalog after(Catalog before) {
    Catalog catalog = before;
    for (Table table : made) {
      catalog = catalog.with(table);
    }
    return catalog;
  }
}
