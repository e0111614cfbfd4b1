package dev.sqlguard.features.sql;

import dev.sqlguard.features.lex.Span;

/**
 * A constant of a statement, written in it or bound to it.
 *
 * @param text unquoted; {@code true}, {@code false} and {@code null} in lower case
 * @param table the table of {@code column}, or empty
 * @param column the column that it is compared with or assigned to, or empty
 * @param operator for a filter, with the column on the left and any NOT folded in: {@code = <> < <=
 *     > >= in, not in, like, not like, between, not between, is, is not}; otherwise empty
 * @param key the column is a key, a foreign key, or named like an id
 * @param required every row of {@code table} that counts must pass this filter: no OR escapes it
 */
public record Literal(
    String text,
    Type type,
    Role role,
    String table,
    String column,
    String operator,
    boolean key,
    boolean required,
    Span span) {

  /** How the constant is written. */
  public enum Type {
    NUMBER,
    STRING,
    /** TRUE, FALSE or NULL. */
    KEYWORD,
    /** A placeholder without a bind value. */
    UNBOUND
  }

  /** What the constant is for. */
  public enum Role {
    FILTER,
    ASSIGNED,
    /** LIMIT, TOP, FETCH or OFFSET. */
    PAGING,
    OTHER
  }
}
