package dev.sqlguard.features.text;

import com.google.common.base.Ascii;
import dev.sqlguard.features.lex.Span;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Splits prose and identifiers into comparable words. */
public final class Words {
  private static final Pattern MARKS = Pattern.compile("\\p{M}");
  private static final Kind[] ASCII =
      IntStream.range(0, 128).mapToObj(c -> classify((char) c)).toArray(Kind[]::new);
  private static final Memo<List<String>> SINGULARS =
      new Memo<>(8000, text -> split(text).stream().map(word -> singular(word.text())).toList());

  private Words() {}

  private enum Kind {
    GAP,
    DIGIT,
    UPPER,
    LOWER,
    CASELESS
  }

  /** A word in lower case and without accents, and where it stands. */
  public record Word(String text, Span span) {}

  /** Splits at punctuation, camel case and digits: {@code tblOrder_no2} is tbl, order, no, 2. */
  public static List<Word> split(String text) {
    List<Word> words = new ArrayList<>();
    int start = 0;
    Kind before = Kind.GAP;
    int length = text.length();
    for (int i = 0; i <= length; i++) {
      Kind here = i < length ? kind(text.charAt(i)) : Kind.GAP;
      if (before == Kind.GAP) {
        start = i;
      } else if (here == Kind.GAP || startsWord(text, i, before, here)) {
        words.add(new Word(fold(text.substring(start, i)), new Span(start, i)));
        start = i;
      }
      before = here;
    }
    return words;
  }

  /** The singular form of each word of {@code text}. */
  public static List<String> singulars(String text) {
    return SINGULARS.get(text);
  }

  /** A lower-case word without its plural ending. */
  public static String singular(String word) {
    int length = word.length();
    if (length < 3
        || word.charAt(length - 1) != 's'
        || word.endsWith("ss")
        || word.endsWith("us")) {
      return word;
    }
    if (length > 4 && word.endsWith("ies")) {
      return word.substring(0, length - 3) + "y";
    }
    boolean es =
        word.endsWith("sses")
            || word.endsWith("xes")
            || word.endsWith("ches")
            || word.endsWith("shes")
            || word.endsWith("tuses");
    return word.substring(0, length - (es ? 2 : 1));
  }

  /** Lower case, without accents. */
  public static String fold(String text) {
    boolean capitals = false;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c > Ascii.MAX) {
        return MARKS
            .matcher(Normalizer.normalize(text.toLowerCase(Locale.ROOT), Normalizer.Form.NFKD))
            .replaceAll("");
      }
      capitals |= c >= 'A' && c <= 'Z';
    }
    return capitals ? text.toLowerCase(Locale.ROOT) : text;
  }

  private static Kind kind(char c) {
    return c < ASCII.length ? ASCII[c] : classify(c);
  }

  private static Kind classify(char c) {
    if (Character.isDigit(c)) {
      return Kind.DIGIT;
    }
    if (!Character.isLetter(c) && Character.getType(c) != Character.NON_SPACING_MARK) {
      return Kind.GAP;
    }
    return Character.isUpperCase(c)
        ? Kind.UPPER
        : Character.isLowerCase(c) ? Kind.LOWER : Kind.CASELESS;
  }

  private static boolean startsWord(String text, int at, Kind before, Kind here) {
    if ((before == Kind.DIGIT) != (here == Kind.DIGIT)) {
      return true;
    }
    if (here != Kind.UPPER) {
      return false;
    }
    // The last capital of an acronym starts the next word (HTTPServer), but not in a plural (IDs).
    return before == Kind.LOWER
        || (at + 2 < text.length()
            && Character.isLowerCase(text.charAt(at + 1))
            && Character.isLowerCase(text.charAt(at + 2)));
  }
}
