package dev.sqlguard.features.sql;

import dev.sqlguard.features.lex.Span;
import java.util.List;

/**
 * A change of rows that a statement sets off without spelling it out.
 *
 * @param columns those assigned, as far as they are known
 * @param from the table, view or function that the statement names
 * @param certain no condition of a trigger stands in its way, and it is no mere bookkeeping
 * @param span where the statement names {@code from}
 */
public record Indirect(
    Operation operation,
    String table,
    List<String> columns,
    Via via,
    String from,
    boolean certain,
    Span span) {
  /** The last step on the way to the table. */
  public enum Via {
    CASCADE,
    /** Also a PostgreSQL rule. */
    TRIGGER,
    VIEW,
    FUNCTION
  }
}
