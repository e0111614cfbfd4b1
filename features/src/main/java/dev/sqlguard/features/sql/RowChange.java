package dev.sqlguard.features.sql;

import dev.sqlguard.features.lex.Span;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * The reach of one INSERT, UPDATE or DELETE, those inside MERGE, upserts and CTEs included.
 *
 * @param columns the columns assigned
 * @param maxRows a proved bound on the rows changed
 * @param beneath for a view, the stored tables that change, each with its columns assigned
 * @param span the WHERE condition, or the statement when it has none
 */
public record RowChange(
    Operation operation,
    Name table,
    List<String> columns,
    Breadth breadth,
    OptionalLong maxRows,
    Map<String, List<String>> beneath,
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
