package dev.sqlguard.features.lex;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A position in SQL text, with the tokens read so far. */
final class Cursor {
  final String text;
  final Dialect dialect;
  final List<Token> tokens = new ArrayList<>();

  /** The questions met that the dialect alone does not settle. */
  final Set<String> doubts = new LinkedHashSet<>();

  int at;
  private final Set<String> assumed;

  Cursor(String text, Dialect dialect, Set<String> assumed) {
    this.text = text;
    this.dialect = dialect;
    this.assumed = assumed;
  }

  /** Notes a question that depends on the server's version, and answers it for this reading. */
  boolean assumes(String doubt) {
    doubts.add(doubt);
    return assumed.contains(doubt);
  }

  /** The character at {@code index}, or NUL outside the text. */
  char charAt(int index) {
    return index >= 0 && index < text.length() ? text.charAt(index) : '\0';
  }

  /** Adds a token that runs from here to {@code end}, and moves there. */
  void emit(Token.Kind kind, String value, int end) {
    tokens.add(Token.of(kind, value, at, end));
    at = end;
  }

  void emit(Token.Kind kind, int end) {
    emit(kind, text.substring(at, end), end);
  }

  /** Gives up on the rest of the text. */
  void fail(String problem) {
    emit(Token.Kind.BROKEN, problem, text.length());
  }

  /** Gives up on the rest of the text, although a server may accept it. */
  void doubt(String problem) {
    tokens.add(new Token(Token.Kind.BROKEN, problem, Token.AMBIGUOUS, new Span(at, text.length())));
    at = text.length();
  }

  String lastKey() {
    return tokens.isEmpty() ? "" : tokens.get(tokens.size() - 1).key();
  }

  /** Whether a name, string or closing bracket ends exactly here. */
  boolean touchesOperand() {
    char before = charAt(at - 1);
    return isWordPart(before) || ")]\"'`".indexOf(before) >= 0;
  }

  boolean isWordStart(char c) {
    if (c < 128) {
      return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
    }
    return switch (dialect) {
      case POSTGRESQL, MYSQL, SQLITE -> true;
      default -> Character.isLetter(c);
    };
  }

  boolean isWordPart(char c) {
    return isWordStart(c)
        || isDigit(c)
        || (c == '$' && dialect != Dialect.BIGQUERY)
        || (dialect == Dialect.SQLSERVER && (c == '#' || c == '@'));
  }

  int wordEnd(int from) {
    int end = from;
    while (isWordPart(charAt(end))) {
      end++;
    }
    return end;
  }

  int digitsEnd(int from) {
    int end = from;
    while (isDigit(charAt(end))) {
      end++;
    }
    return end;
  }

  static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }
}
