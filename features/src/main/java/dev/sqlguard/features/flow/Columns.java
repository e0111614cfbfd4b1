package dev.sqlguard.features.flow;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.catalog.Rating;
import dev.sqlguard.features.catalog.Sensitivity;
import dev.sqlguard.features.catalog.Table;
import dev.sqlguard.features.flow.Flow.Datum;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.sql.ColumnRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Turns the catalog's judgement of a column into a datum. */
final class Columns {
  private Columns() {}

  static Optional<Datum> datum(
      Catalog catalog, String table, String column, String arg, Span span) {
    Rating rating = catalog.rating(table, column);
    return datum(new ColumnRef(table, column, rating.sensitivity(), rating.sure(), span), arg);
  }

  /** Every row and column of some tables. */
  static Cargo wholeTables(Catalog catalog, List<String> tables, String arg, Span span) {
    List<Datum> data = new ArrayList<>();
    for (String table : tables) {
      for (Table.Column column : catalog.table(table).map(Table::columns).orElse(List.of())) {
        datum(catalog, table, column.name(), arg, span).ifPresent(data::add);
      }
    }
    return new Cargo(data, OptionalLong.empty(), false, tables);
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
