package dev.sqlguard.features.lex;

import com.google.common.base.Ascii;

/**
 * One token of SQL text.
 *
 * @param text the value: a name or string unquoted and unescaped; for a placeholder its name, or
 *     its position counted from 1; for a broken token, what is wrong
 * @param key what syntax is matched on: a word in upper case, a symbol, otherwise empty
 */
public record Token(Kind kind, String text, String key, Span span) {
  /** What a token is. */
  public enum Kind {
    /** A keyword or an unquoted name. */
    WORD,
    QUOTED_NAME,
    STRING,
    NUMBER,
    /** {@code ?}, {@code $1}, {@code :name}, {@code %s}, and {@code @name} outside MySQL. */
    PLACEHOLDER,
    /** A server or user variable, or a Snowflake stage, with its leading {@code @}. */
    VARIABLE,
    SYMBOL,
    /** Text that the engine cannot read, such as a string left open. */
    BROKEN
  }

  static final String AMBIGUOUS = "(ambiguous)";

  static Token of(Kind kind, String text, int start, int end) {
    // Engines fold only ASCII letters when they look for keywords.
    String key = kind == Kind.WORD ? Ascii.toUpperCase(text) : kind == Kind.SYMBOL ? text : "";
    return new Token(kind, text, key, new Span(start, end));
  }

  /** Whether this is the given symbol, or the given upper-case word without quotes. */
  public boolean is(String wordOrSymbol) {
    return key.equals(wordOrSymbol);
  }

  /** Whether this is broken only in that it cannot be told what a server would make of it. */
  public boolean isAmbiguous() {
    return key.equals(AMBIGUOUS);
  }

  public boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
  }
}
