package dev.sqlguard.features.flow;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.catalog.Rating;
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
    Rating rating = catalog.rating(table, column);
    return datum(new ColumnRef(table, column, rating.sensitivity(), rating.sure(), span), arg);
  }

  static Optional<Datum> datum(ColumnRef column, String arg) {
    if (column.sensitivity() == Sensitivity.NONE) {
      return Optional.empty();
    }

    return Optional.of(
        new Datum(
            column.column(),
            column.table(),
            column.sensitivity(),
            column.sure(),
            false,
            arg,
            column.span()));
  }
}
