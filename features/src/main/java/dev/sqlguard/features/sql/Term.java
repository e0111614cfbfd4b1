package dev.sqlguard.features.sql;

import dev.sqlguard.features.lex.Span;

/**
 * One item of a statement's canonical form, which is the same whatever the statement's comments,
 * spacing, keyword case, quoting and alias names. Keywords and functions are in lower case; names
 * and values are unquoted and spelled as written.
 */
public record Term(Kind kind, String text, Span span) {
  /** What a term is. */
  public enum Kind {
    KEYWORD,
    SYMBOL,
    FUNCTION,
    TABLE,
    COLUMN,
    VALUE
  }
}
