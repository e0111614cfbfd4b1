package dev.sqlguard.features.sql;

import dev.sqlguard.features.catalog.Rating;
import dev.sqlguard.features.catalog.Sensitivity;
import dev.sqlguard.features.lex.Span;

/**
 * A column of a real table, reached through any aliases, CTEs and views.
 *
 * @param table unqualified; empty when it cannot be told
 * @param column {@code *} for all columns of a table that the schema does not list
 * @param sure it is sensitive beyond doubt; only then may it set a floor
 */
public record ColumnRef(
    String table, String column, Sensitivity sensitivity, boolean sure, Span span) {

  public Rating rating() {
    return new Rating(sensitivity, sure);
  }
}
