package dev.sqlguard.features.constraint;

import dev.sqlguard.features.lex.Span;

/**
 * One word or mark of a constraint.
 *
 * @param text in lower case
 * @param raw as written, without quotes
 */
record Token(TokenType type, String text, String raw, Span span) {
  enum TokenType {
    WORD,
    /** Spelled as only an identifier is: quoted, dotted, or in snake or camel case. */
    NAME,
    NUMBER,
    /** A URL, mail address, domain, path or channel. */
    ADDRESS,
    /** In single quotes. */
    STRING,
    MARK,
    /** The end of a sentence. */
    STOP
  }

  /** Whether it is written in capitals, as SQL keywords are; a plural "s" may follow. */
  boolean capitals() {
    int end = raw.endsWith("s") ? raw.length() - 1 : raw.length();
    return end > 1 && raw.chars().limit(end).allMatch(Character::isUpperCase);
  }
}
