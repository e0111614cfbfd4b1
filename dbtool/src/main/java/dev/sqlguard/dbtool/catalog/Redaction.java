package dev.sqlguard.dbtool.catalog;

import com.google.common.base.CharMatcher;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Lexer;
import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.text.Words;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Takes the comments and values out of a definition: either may hold a secret or a person. */
final class Redaction {
  /** Longer numbers may be phone, card or account numbers, or a PIN. */
  private static final int LONGEST_NUMBER = 3;

  private static final CharMatcher NO_DATA = CharMatcher.anyOf("% ,");

  private static final Set<String> BEFORE_VALUE =
      Set.of(
          "=", "==", "<>", "!=", "<", ">", "<=", ">=", "||", "(", ",", "LIKE", "IS", "THEN", "ELSE",
          "WHEN", "SELECT");

  private Redaction() {}

  /**
   * The definition on one line, or empty if it cannot be read. Equal values stay equal.
   *
   * @param isName whether a table or column is so named: SQLite reads any other "word" as a string
   */
  static String of(String definition, Dialect dialect, Predicate<String> isName) {
    List<Token> tokens = Lexer.tokens(definition, dialect);
    Map<String, Integer> values = new HashMap<>();
    StringBuilder out = new StringBuilder();
    Set<String> declared = declared(tokens);
    Token before = null;
    for (Token token : tokens) {
      String written = token.span().of(definition);
      // Only some servers run what such a comment holds.
      int from = before == null ? 0 : before.span().end();
      String gap = definition.substring(Math.min(from, token.span().start()), token.span().start());
      if (token.kind() == Token.Kind.BROKEN || conditional(gap, dialect)) {
        return "";
      }
      out.append(before == null || gap.isEmpty() ? "" : " ");
      String key = before == null ? "" : before.key();
      boolean string =
          token.kind() == Token.Kind.STRING
              || (dialect == Dialect.SQLITE
                  && written.startsWith("\"")
                  && BEFORE_VALUE.contains(key)
                  && !definition.startsWith(".", token.span().end())
                  && !isName.test(token.text())
                  && !declared.contains(Words.fold(token.text())));

      if (string && !isStructure(token, key, dialect)) {
        out.append("'?").append(values.computeIfAbsent(token.text(), v -> values.size() + 1));
        out.append('\'');
      } else if (token.kind() == Token.Kind.NUMBER
          && written.length() > LONGEST_NUMBER
          && !key.equals("LIMIT")
          && !key.equals("FIRST")) {
        out.append("9.").append(1000 + values.computeIfAbsent(written, v -> values.size() + 1));
      } else {
        out.append(written);
      }
      before = token;
    }
    return out.toString();
  }

  /** The names that a definition gives to its own columns, tables and CTEs. */
  private static Set<String> declared(List<Token> tokens) {
    Set<String> names = new HashSet<>();
    for (int at = 1; at < tokens.size(); at++) {
      Token before = tokens.get(at - 1);
      if (!BEFORE_VALUE.contains(before.key())) {
        names.add(Words.fold(tokens.get(at).text()));
      }
    }
    return names;
  }

  private static boolean conditional(String gap, Dialect dialect) {
    return dialect == Dialect.MYSQL && (gap.contains("/*!") || gap.contains("/*M!"));
  }

  /** A pattern that matches anything, a JSON key, or a name that SQLite lets be a string. */
  private static boolean isStructure(Token string, String before, Dialect dialect) {
    return NO_DATA.matchesAllOf(string.text())
        || before.equals("->")
        || before.equals("->>")
        || (dialect == Dialect.SQLITE
            && List.of("FROM", "JOIN", "INTO", "UPDATE", "AS", ".").contains(before));
  }
}
