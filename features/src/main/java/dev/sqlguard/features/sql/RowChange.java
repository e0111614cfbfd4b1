package dev.sqlguard.features.sql;

import dev.sqlguard.features.lex.Span;
import java.util.List;
import java.util.OptionalLong;

/**
 * The reach of one INSERT, UPDATE or DELETE, those inside MERGE, upserts and CTEs included.
 *
 * @param columns the columns assigned
 * @param maxRows a proved bound on the rows changed
 * @param alsoChanges tables changed through cascades, triggers or a view
 * @param span the WHERE condition, or the statement when it has none
 */
public record RowChange(
    Operation operation,
    Name table,
    List<String> columns,
    Breadth breadth,
    OptionalLong maxRows,
    List<String> alsoChanges,
    Span span) {

  /** Which rows are touched. */
  public enum Breadth {
    NO_FILTER,
    ALWAYS_TRUE,
    /** Listed rows: equality or IN on a key, or INSERT with VALUES. */
    BY_KEY,
    BY_CONDITION;

    public boolean everyRow() {
      return this == NO_FILTER || this == ALWAYS_TRUE;
    }
  }
}
