package dev.sqlguard.features.sql.parse;

import com.google.common.base.CharMatcher;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.lex.Tokens;
import java.util.Arrays;
import java.util.Set;

/** A statement written on one line in a form that JSqlParser cannot misread. */
final class Rendering {
  private static final CharMatcher LETTER =
      CharMatcher.inRange('a', 'z').or(CharMatcher.inRange('A', 'Z')).or(CharMatcher.is('_'));
  private static final CharMatcher PLAIN = LETTER.or(CharMatcher.inRange('0', '9')).precomputed();

  private static final Set<String> MODIFIERS =
      Set.of(
          "BINARY",
          "HIGH_PRIORITY",
          "STRAIGHT_JOIN",
          "SQL_BIG_RESULT",
          "SQL_SMALL_RESULT",
          "SQL_BUFFER_RESULT",
          "SQL_CACHE",
          "SQL_NO_CACHE",
          "SQL_CALC_FOUND_ROWS");
  private static final Set<String> BEFORE_MODIFIER =
      Set.of("SELECT", "ALL", "DISTINCT", "DISTINCTROW", ",", "(");

  private final Tokens tokens;
  private final Dialect dialect;
  private final String text;
  private final int[] offsets;
  private final int[] indexes;
  private final int count;

  Rendering(Tokens tokens, Excerpts.Excerpt excerpt, Dialect dialect, boolean repaired) {
    this.tokens = tokens;
    this.dialect = dialect;
    offsets = new int[tokens.size()];
    indexes = new int[tokens.size()];
    String[] images = new String[tokens.size()];
    Arrays.setAll(images, this::image);
    if (repaired) {
      Repairs.apply(tokens, images);
    }
    StringBuilder out = new StringBuilder();
    int written = 0;
    for (int i = excerpt.from(); i < excerpt.to(); i++) {
      if ((i < excerpt.gapFrom() || i >= excerpt.gapTo()) && !images[i].isEmpty()) {
        if (written > 0 && !tokens.is(i, ".") && !tokens.is(i - 1, ".")) {
          out.append(' ');
        }
        offsets[written] = out.length();
        indexes[written++] = i;
        out.append(images[i]);
      }
    }
    count = written;
    text = out.toString();
  }

  String text() {
    return text;
  }

  /** The index of the token written at {@code offset}. */
  int tokenAt(int offset) {
    int found = Arrays.binarySearch(offsets, 0, count, offset);
    return indexes[found >= 0 ? found : Math.max(0, -found - 2)];
  }

  private String image(int index) {
    Token token = tokens.get(index);
    String text = token.text();
    return switch (token.kind()) {
      case WORD ->
          isModifier(index)
              ? ""
              : isPlain(text) && !tokens.is(index - 1, ".") ? text : quoted(index);
      case QUOTED_NAME, BROKEN -> quoted(index);
      // SQLite takes a string beside a dot for a name.
      case STRING ->
          tokens.is(index - 1, ".") || tokens.is(index + 1, ".")
              ? quoted(index)
              : "'" + index + "'";
      case PLACEHOLDER -> "?" + index;
      case VARIABLE -> "@v" + index;
      case NUMBER -> text.replace("_", "");
      case SYMBOL -> symbol(text);
    };
  }

  /** JSqlParser takes MySQL's {@code BINARY email} for a column and its alias. */
  private boolean isModifier(int index) {
    return (dialect == Dialect.MYSQL || dialect == Dialect.UNKNOWN)
        && MODIFIERS.contains(tokens.key(index))
        && (tokens.get(index + 1).isName() || tokens.is(index + 1, "*", "FROM"))
        && !tokens.is(index + 1, "FROM")
        && !tokens.is(index + 1, "AS")
        && (BEFORE_MODIFIER.contains(tokens.key(index - 1))
            || MODIFIERS.contains(tokens.key(index - 1)));
  }

  static String quoted(int index) {
    return "\"" + index + "\"";
  }

  private String symbol(String symbol) {
    return switch (symbol) {
      case "==" -> "=";
      case "||" -> dialect == Dialect.MYSQL ? "OR" : symbol;
      case "&&" -> dialect == Dialect.MYSQL ? "AND" : symbol;
      default -> symbol;
    };
  }

  private static boolean isPlain(String word) {
    return LETTER.matches(word.charAt(0)) && PLAIN.matchesAllOf(word);
  }
}
