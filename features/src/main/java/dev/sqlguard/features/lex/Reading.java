package dev.sqlguard.features.lex;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Sets;
import dev.sqlguard.features.request.InvalidRequestException;
import dev.sqlguard.features.request.Limits;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The statements that one server would see in a text. */
public record Reading(Dialect dialect, List<Tokens> statements) {
  private static final int MAX_DOUBTS = 3;

  /** Characters outside strings whose meaning all engines share. */
  private static final CharMatcher AGREED =
      CharMatcher.inRange(' ', '~')
          .and(CharMatcher.noneOf("#$[`@:"))
          .or(CharMatcher.anyOf("\t\r\n"));

  /**
   * Every way that a server of {@code dialect} may read {@code text}, the likeliest first. There is
   * more than one when the dialect is unknown, or a comment runs on some versions only.
   *
   * @param field names the text in a refusal, as in {@code action.args.sql}
   * @throws InvalidRequestException if the likeliest reading is past a limit
   */
  public static List<Reading> all(String text, Dialect dialect, String field) {
    if (text.length() > Limits.SQL_CHARS) {
      throw new InvalidRequestException(
          field, "is longer than the limit of " + Limits.SQL_CHARS + " characters");
    }
    List<Reading> readings = new ArrayList<>();
    List<Token> usual = add(text, dialect, readings);
    if (dialect == Dialect.UNKNOWN && !allEnginesAgree(text, usual)) {
      for (Dialect engine : Dialect.values()) {
        if (engine != Dialect.UNKNOWN) {
          add(text, engine, readings);
        }
      }
    } else if (dialect == Dialect.UNKNOWN) {
      List<Tokens> batch = Statements.split(text, usual, Dialect.SQLSERVER);
      if (batch.size() != readings.get(0).statements().size()) {
        readings.add(new Reading(Dialect.SQLSERVER, batch));
      }
    }
    readings.get(0).checkLimits(field);
    return readings;
  }

  /** Refuses a reading with too many statements, or with brackets and CASEs nested too deep. */
  public void checkLimits(String field) {
    if (statements.size() > Limits.STATEMENTS) {
      throw new InvalidRequestException(
          field, "has " + statements.size() + " statements; the limit is " + Limits.STATEMENTS);
    }
    for (Tokens statement : statements) {
      int brackets = 0;
      int cases = 0;
      for (Token token : statement.list()) {
        switch (token.key()) {
          case "(", "[", "{" -> brackets++;
          case ")", "]", "}" -> brackets = Math.max(0, brackets - 1);
          case "CASE" -> cases++;
          case "END" -> cases = Math.max(0, cases - 1);
          default -> {}
        }
        if (brackets + cases > Limits.NESTING) {
          throw new InvalidRequestException(
              field, "is nested deeper than the limit of " + Limits.NESTING);
        }
      }
    }
  }

  /** Adds a reading for each way to settle the doubts met, and returns the likeliest's tokens. */
  private static List<Token> add(String text, Dialect dialect, List<Reading> into) {
    Cursor usual = Lexer.scan(text, dialect, Set.of());
    List<Reading> others = new ArrayList<>();
    Set<String> doubts = new LinkedHashSet<>(usual.doubts);
    int settled = 0;
    while (doubts.size() > settled && doubts.size() <= MAX_DOUBTS) {
      settled = doubts.size();
      others.clear();
      for (Set<String> assumed : Sets.powerSet(doubts)) {
        if (!assumed.isEmpty()) {
          Cursor other = Lexer.scan(text, dialect, assumed);
          doubts.addAll(other.doubts);
          others.add(new Reading(dialect, Statements.split(text, other.tokens, dialect)));
        }
      }
    }
    if (doubts.size() > MAX_DOUBTS) {
      usual.doubt("too many comments depend on the server's version");
    }
    into.add(new Reading(dialect, Statements.split(text, usual.tokens, dialect)));
    into.addAll(others);
    return usual.tokens;
  }

  /** A quick test that may say no when the engines do agree, but never the reverse. */
  private static boolean allEnginesAgree(String text, List<Token> tokens) {
    if (text.contains("\\") || text.contains("'''") || text.contains("\"\"\"")) {
      return false;
    }
    int at = 0;
    Token.Kind before = Token.Kind.SYMBOL;
    for (Token token : tokens) {
      Span span = token.span();
      if (!isBlank(text, at, span.start()) || token.kind() == Token.Kind.BROKEN) {
        return false;
      }
      char first = text.charAt(span.start());
      boolean quoted = token.kind() == Token.Kind.STRING || token.kind() == Token.Kind.QUOTED_NAME;
      if (quoted ? first != '\'' && first != '"' : !AGREED.matchesAllOf(span.of(text))) {
        return false;
      }
      boolean glued = at == span.start() && before == Token.Kind.NUMBER && token.isName();
      if (glued || text.startsWith("//", span.start())) {
        return false;
      }
      at = span.end();
      before = token.kind();
    }
    return isBlank(text, at, text.length());
  }

  private static boolean isBlank(String text, int from, int to) {
    for (int i = from; i < to; i++) {
      if (" \t\r\n".indexOf(text.charAt(i)) < 0) {
        return false;
      }
    }
    return true;
  }
}
