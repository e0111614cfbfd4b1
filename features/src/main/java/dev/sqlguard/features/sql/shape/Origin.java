package dev.sqlguard.features.sql.shape;

import dev.sqlguard.features.catalog.Rating;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.sql.ColumnRef;

/** A column of a real table that a value comes from. */
record Origin(String table, String column, Rating rating) {
  Origin doubted() {
    return new Origin(table, column, rating.doubted());
  }

  Origin atLeast(Rating other) {
    return new Origin(table, column, rating.max(other));
  }

  ColumnRef at(Span span) {
    return new ColumnRef(table, column, rating.sensitivity(), rating.sure(), span);
  }
}
