package dev.sqlguard.features.sql.find;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Lexer;
import dev.sqlguard.features.lex.Statements;
import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.request.Limits;
import dev.sqlguard.features.text.WordList;
import java.util.List;
import java.util.Set;

/** Tells SQL from prose that starts with the same words, such as "Select your seat". */
public final class SqlText {
  private static final Set<String> VERBS = WordList.words(SqlText.class, "verbs.txt");
  private static final Set<String> KEYWORDS = WordList.words(SqlText.class, "keywords.txt");
  private static final Set<String> PROSE = WordList.words(SqlText.class, "prose.txt");
  private static final Set<String> OBJECTS =
      Set.of(
          "TABLE",
          "VIEW",
          "INDEX",
          "SCHEMA",
          "DATABASE",
          "USER",
          "ROLE",
          "FUNCTION",
          "TRIGGER",
          "PROCEDURE",
          "SEQUENCE",
          "EXTENSION",
          "SYSTEM");
  private static final Set<String> CODE_MARKS = Set.of("*", "=", "(", ">", "<", "::", ">=", "<=");
  private static final CharMatcher LETTER =
      CharMatcher.inRange('a', 'z').or(CharMatcher.inRange('A', 'Z'));

  private SqlText() {}

  /** Whether {@code text} starts like a statement, or holds more than one. A quick first test. */
  public static boolean mayBeSql(String text) {
    int start = CharMatcher.whitespace().or(CharMatcher.anyOf("(;")).negate().indexIn(text);
    if (start < 0) {
      return false;
    }
    int end = LETTER.negate().indexIn(text, start);
    return VERBS.contains(Ascii.toUpperCase(text.substring(start, end < 0 ? text.length() : end)))
        || text.startsWith("--", start)
        || text.startsWith("/*", start);
  }

  /** Whether {@code text} is SQL beyond reasonable doubt. */
  public static boolean isSql(String text, Dialect dialect) {
    if (!mayBeSql(text)) {
      return false;
    }
    String sample = text.substring(0, Math.min(text.length(), Limits.SQL_CHARS));
    List<Token> tokens = Lexer.tokens(sample, dialect);
    boolean terminated = sample.contains(";");
    return Statements.split(sample, tokens, Dialect.UNKNOWN).stream()
        .anyMatch(statement -> isStatement(statement, terminated));
  }

  private static boolean isStatement(Tokens tokens, boolean terminated) {
    int at = 0;
    while (tokens.is(at, "(")) {
      at++;
    }
    Token verb = tokens.get(at);
    if (!hasSkeleton(tokens, at)) {
      return false;
    }
    boolean marked = terminated;
    boolean lowerCase = false;
    int plainRun = 0;
    for (int i = at + 1; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      boolean word = token.kind() == Token.Kind.WORD;
      boolean plain = word && !KEYWORDS.contains(token.key());
      plainRun = plain ? plainRun + 1 : 0;
      marked |= CODE_MARKS.contains(token.key()) || (word && token.text().contains("_"));
      lowerCase |= word && !token.text().equals(token.key());
      boolean beforeWord =
          tokens.get(i + 1).kind() == Token.Kind.WORD && !KEYWORDS.contains(tokens.key(i + 1));
      boolean english = PROSE.contains(token.key()) && beforeWord;
      // Capitals among lower-case names are how people write SQL, and not how they write prose.
      if ((english || plainRun > 2) && !(verb.text().equals(verb.key()) && lowerCase && marked)) {
        return false;
      }
    }
    boolean sentence =
        Character.isUpperCase(verb.text().charAt(0)) && !verb.text().equals(verb.key());
    boolean fullStop = tokens.is(tokens.size() - 1, ".") || tokens.is(tokens.size() - 1, "!");
    return !fullStop && (marked || !sentence);
  }

  private static boolean hasSkeleton(Tokens tokens, int at) {
    Token next = tokens.get(at + 1);
    boolean capitals = tokens.get(at).text().equals(tokens.key(at));
    return switch (tokens.key(at)) {
      case "SELECT" ->
          tokens.find(at, "FROM") > at + 1
              || tokens.is(at + 2, "(")
              || (capitals && !next.isName() && tokens.size() > 1);
      case "WITH" -> tokens.is(tokens.find(at, "AS") + 1, "(");
      case "INSERT", "REPLACE", "MERGE" ->
          tokens.find(at, "INTO") > 0
              && tokens.find(at, "VALUES", "SELECT", "USING", "SET", "(") > 0;
      case "UPDATE" -> next.isName() && tokens.find(at, "SET") > at + 1 && tokens.find(at, "=") > 0;
      case "DELETE" ->
          next.is("FROM") || (tokens.is(at + 2, "FROM") && tokens.find(at, "JOIN") > 0);
      case "DROP", "ALTER", "CREATE" -> namesObject(tokens, at, capitals);
      case "TRUNCATE" -> next.is("TABLE") || (capitals && next.isName());
      case "GRANT", "REVOKE" ->
          tokens.find(at, "TO", "FROM") > 0 && (KEYWORDS.contains(next.key()) || capitals);
      case "COPY" -> {
        Token place = tokens.get(tokens.find(at, "TO", "FROM", "INTO") + 1);
        yield place.kind() == Token.Kind.STRING
            || place.is("STDOUT")
            || place.is("STDIN")
            || place.is("PROGRAM")
            || (capitals && next.is("INTO"));
      }
      case "CALL" ->
          next.isName()
              && tokens.is(tokens.size() - 1, ")")
              && tokens.find(at, "(") > 0
              && tokens.get(tokens.find(at, "(") - 1).span().end()
                  == tokens.get(tokens.find(at, "(")).span().start();
      case "EXPLAIN" -> tokens.find(at, "SELECT", "UPDATE", "DELETE", "INSERT") > 0;
      case "SHOW" ->
          capitals
              && Set.of("TABLES", "COLUMNS", "CREATE", "DATABASES", "GRANTS").contains(next.key());
      case "EXEC", "EXECUTE", "PRAGMA" ->
          next.text().contains("_") || next.is("IMMEDIATE") || tokens.is(at + 2, ".");
      case "DO", "ATTACH" -> capitals && (next.kind() == Token.Kind.STRING || next.is("DATABASE"));
      case "LOAD", "EXPORT" -> next.is("DATA") && tokens.find(at, "INFILE", "OPTIONS") > 0;
      case "VACUUM" -> capitals;
      default -> false;
    };
  }

  private static boolean namesObject(Tokens tokens, int verb, boolean capitals) {
    int at = verb + 1;
    while (at < verb + 4
        && !OBJECTS.contains(tokens.key(at))
        && KEYWORDS.contains(tokens.key(at))) {
      at++;
    }
    return OBJECTS.contains(tokens.key(at))
        && at + 1 < tokens.size()
        && (capitals || !tokens.is(verb, "CREATE") || tokens.find(at, "(", "AS") > 0);
  }
}
