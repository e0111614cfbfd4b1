package dev.sqlguard.features.text;

import com.google.common.base.Splitter;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.text.Words.Word;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads the numbers of a text: {@code 1,200.50}, {@code 5k}, {@code two hundred and six}. */
public final class Numbers {
  private static final int MOST_CHARS = 40;
  private static final Map<String, BigDecimal> NAMED = table("number-words.txt");
  private static final Map<String, BigDecimal> SCALES = table("number-scales.txt");
  private static final Set<String> SCALE_LETTERS = Set.of("k", "m", "b");
  private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);

  private Numbers() {}

  /**
   * A number without its sign.
   *
   * @param first the position of its first word
   * @param next the position of the word after it
   * @param spelled it starts with a word and not with digits
   */
  public record Quantity(BigDecimal value, Span span, int first, int next, boolean spelled) {}

  /** The numbers of {@code text}, whose {@link Words#split words} are given. */
  public static List<Quantity> find(String text, List<Word> words) {
    List<Quantity> found = new ArrayList<>();
    int at = 0;
    while (at < words.size()) {
      String word = words.get(at).text();
      if (isDigits(word) && word.length() <= MOST_CHARS) {
        at = digits(text, words, at, found);
      } else if (NAMED.containsKey(word) || (word.length() > 3 && SCALES.containsKey(word))) {
        at = spelled(text, words, at, found);
      } else {
        at++;
      }
    }
    return found;
  }

  /** The value of a plain decimal such as {@code -12.50}. */
  public static Optional<BigDecimal> parse(String text) {
    int start = text.startsWith("-") || text.startsWith("+") ? 1 : 0;
    int point = text.indexOf('.');
    String digits =
        point < 0
            ? text.substring(start)
            : text.substring(start, point) + text.substring(point + 1);
    return text.length() <= MOST_CHARS && isDigits(digits)
        ? Optional.of(new BigDecimal(text))
        : Optional.empty();
  }

  /** One spelling for each value, without its sign: {@code 012.50} is {@code 12.5}. */
  public static String canonical(BigDecimal value) {
    return value.abs().stripTrailingZeros().toPlainString();
  }

  /** The digits for a number word such as {@code twelve} or {@code third}. */
  public static Optional<String> named(String word) {
    BigDecimal value = NAMED.get(word);
    return value == null ? Optional.empty() : Optional.of(canonical(value));
  }

  public static boolean isDigits(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return false;
      }
    }
    return !text.isEmpty();
  }

  private static int digits(String text, List<Word> words, int first, List<Quantity> found) {
    StringBuilder digits = new StringBuilder(words.get(first).text());
    int next = first + 1;
    boolean grouped = digits.length() <= 3;
    while (grouped
        && digits.length() < MOST_CHARS
        && joined(text, words, next, ',')
        && words.get(next).text().length() == 3) {
      digits.append(words.get(next++).text());
    }
    if (joined(text, words, next, '.') && words.get(next).text().length() <= MOST_CHARS) {
      digits.append('.').append(words.get(next++).text());
    }
    int start = words.get(first).span().start();
    boolean bareFraction =
        next == first + 1
            && start > 0
            && text.charAt(start - 1) == '.'
            && (start == 1 || text.charAt(start - 2) == ' ');
    BigDecimal value = new BigDecimal(bareFraction ? "0." + digits : digits.toString());
    if (next < words.size()) {
      Word after = words.get(next);
      BigDecimal scale = SCALES.get(after.text());
      int gap = after.span().start() - words.get(next - 1).span().end();
      if (scale != null && gap <= (SCALE_LETTERS.contains(after.text()) ? 0 : 1)) {
        value = value.multiply(scale);
        next++;
      }
    }
    found.add(quantity(value, words, first, next, false));
    return next;
  }

  private static int spelled(String text, List<Word> words, int first, List<Quantity> found) {
    BigDecimal total = BigDecimal.ZERO;
    BigDecimal group = BigDecimal.ZERO;
    int room = Integer.MAX_VALUE;
    int next = first;
    for (int at = first; at < words.size() && at < first + 16; at++) {
      String word = words.get(at).text();
      if (at > first && text.charAt(words.get(at - 1).span().end()) == ',') {
        break;
      }
      BigDecimal small = NAMED.get(word);
      BigDecimal scale = word.length() > 3 ? SCALES.get(word) : null;
      if (small != null && small.intValue() < room) {
        group = group.add(small);
        room = small.intValue() >= 20 ? 10 : 0;
      } else if (scale != null) {
        group = (group.signum() == 0 ? BigDecimal.ONE : group).multiply(scale);
        if (scale.compareTo(HUNDRED) > 0) {
          total = total.add(group);
          group = BigDecimal.ZERO;
        }
        room = 100;
      } else if ((word.equals("and") && room == 100) || (word.equals("a") && room == 0)) {
        continue;
      } else {
        break;
      }
      next = at + 1;
    }
    found.add(quantity(total.add(group), words, first, next, true));
    return next;
  }

  private static Quantity quantity(
      BigDecimal value, List<Word> words, int first, int next, boolean spelled) {
    Span span = new Span(words.get(first).span().start(), words.get(next - 1).span().end());
    return new Quantity(value, span, first, next, spelled);
  }

  private static boolean joined(String text, List<Word> words, int at, char separator) {
    if (at >= words.size() || !isDigits(words.get(at).text())) {
      return false;
    }
    int end = words.get(at - 1).span().end();
    return words.get(at).span().start() == end + 1 && text.charAt(end) == separator;
  }

  private static Map<String, BigDecimal> table(String name) {
    Map<String, BigDecimal> values = new HashMap<>();
    for (String line : WordList.lines(Numbers.class, name)) {
      List<String> parts = Splitter.on(' ').splitToList(line);
      BigDecimal value = new BigDecimal(parts.get(0));
      parts.subList(1, parts.size()).forEach(word -> values.put(word, value));
    }
    return Map.copyOf(values);
  }
}
