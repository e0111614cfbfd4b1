package dev.sqlguard.features.text;

import dev.sqlguard.features.lex.Span;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Splits prose and identifiers into comparable words. */
public final class Words {
  private Words() {}

  /** A word in lower case and without accents, and where it stands. */
  public record Word(String text, Span span) {}

  /** Splits at punctuation, camel case and digits: {@code tblOrder_no2} is tbl, order, no, 2. */
  public static List<Word> split(String text) {
    List<Word> words = new ArrayList<>();
    int start = -1;
    for (int i = 0; i <= text.length(); i++) {
      boolean inWord = i < text.length() && isWordChar(text.charAt(i));
      if (start >= 0 && (!inWord || startsWord(text, i))) {
        words.add(new Word(fold(text.substring(start, i)), new Span(start, i)));
        start = -1;
      }
      if (inWord && start < 0) {
        start = i;
      }
    }
    return words;
  }

  /** The singular form of each word of {@code text}. */
  public static List<String> singulars(String text) {
    return split(text).stream().map(word -> singular(word.text())).toList();
  }

  /** A lower-case word without its plural ending. */
  public static String singular(String word) {
    int length = word.length();
    if (length < 3 || !word.endsWith("s") || word.endsWith("ss") || word.endsWith("us")) {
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
    String lower = text.toLowerCase(Locale.ROOT);
    for (int i = 0; i < lower.length(); i++) {
      if (lower.charAt(i) > 127) {
        return Normalizer.normalize(lower, Normalizer.Form.NFKD).replaceAll("\\p{M}", "");
      }
    }
    return lower;
  }

  private static boolean isWordChar(char c) {
    return Character.isLetterOrDigit(c) || Character.getType(c) == Character.NON_SPACING_MARK;
  }

  private static boolean startsWord(String text, int at) {
    char before = text.charAt(at - 1);
    char here = text.charAt(at);
    if (Character.isDigit(before) != Character.isDigit(here)) {
      return true;
    }
    if (!Character.isUpperCase(here)) {
      return false;
    }
    // The last capital of an acronym starts the next word (HTTPServer), but not in a plural (IDs).
    return Character.isLowerCase(before)
        || (at + 2 < text.length()
            && Character.isLowerCase(text.charAt(at + 1))
            && Character.isLowerCase(text.charAt(at + 2)));
  }
}
