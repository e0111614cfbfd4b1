package dev.sqlguard.features.flow;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.catalog.Sensitivity;
import dev.sqlguard.features.flow.Flow.Datum;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.sql.ColumnRef;
import java.util.Optional;

/** Turns the catalog's judgement of a column into a datum. */
final class Columns {
  private Columns() {}

  static Optional<Datum> datum(
      Catalog catalog, String table, String column, String arg, Span span) {
    return datum(
        catalog, new ColumnRef(table, column, catalog.sensitivity(table, column), span), arg);
  }

  static Optional<Datum> datum(Catalog catalog, ColumnRef column, String arg) {
    if (column.sensitivity() == Sensitivity.NONE) {
      return Optional.empty();
    }
    boolean sure = true;
    return Optional.of(
        new Datum(
            column.column(),
            column.table(),
            column.sensitivity(),
            sure,
            false,
            arg,
            column.span()));
  }
}
