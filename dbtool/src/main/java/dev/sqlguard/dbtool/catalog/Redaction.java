package dev.sqlguard.dbtool.catalog;

import com.google.common.base.CharMatcher;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Lexer;
import dev.sqlguard.features.lex.Token;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Takes the comments and values out of a definition: either may hold a secret or a person. */
final class Redaction {
  /** Longer numbers may be phone, card or account numbers, or a PIN. */
  private static final int LONGEST_NUMBER = 3;

  private static final CharMatcher NO_DATA = CharMatcher.anyOf("% ,");

  private Redaction() {}

  /** The definition on one line, or empty if it cannot be read. Equal values stay equal. */
  static String of(String definition, Dialect dialect) {
    List<Token> tokens = Lexer.tokens(definition, dialect);
    Map<String, Integer> values = new HashMap<>();
    StringBuilder out = new StringBuilder();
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
      if (token.kind() == Token.Kind.STRING && !isStructure(token, key, dialect)) {
        out.append("'?").append(values.computeIfAbsent(token.text(), v -> values.size() + 1));
        out.append('\'');
      } else if (token.kind() == Token.Kind.NUMBER
          && written.length() > LONGEST_NUMBER
          && !key.equals("LIMIT")
          && !key.equals("FIRST")) {
        out.append(9000 + values.computeIfAbsent(written, v -> values.size() + 1));
      } else {
        out.append(written);
      }
      before = token;
    }
    return out.toString();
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
