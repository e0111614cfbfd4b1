package dev.sqlguard.features.sql.parse;

import com.google.common.base.CharMatcher;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.lex.Tokens;
import java.util.Arrays;

/** A statement written on one line in a form that JSqlParser cannot misread. */
final class Rendering {
  private static final CharMatcher LETTER =
      CharMatcher.inRange('a', 'z').or(CharMatcher.inRange('A', 'Z')).or(CharMatcher.is('_'));
  private static final CharMatcher PLAIN = LETTER.or(CharMatcher.inRange('0', '9')).precomputed();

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
      case WORD -> isPlain(text) && !tokens.is(index - 1, ".") ? text : quoted(index);
      case QUOTED_NAME, BROKEN -> quoted(index);
      case STRING -> "'" + index + "'";
      case PLACEHOLDER -> "?" + index;
      case VARIABLE -> "@v" + index;
      case NUMBER -> text.replace("_", "");
      case SYMBOL -> symbol(text);
    };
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
