package dev.sqlguard.features.text;

import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.text.Words.Word;
import java.time.LocalDate;
import java.time.Month;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Reads the days, months, quarters and years that a text names. */
public final class Dates {
  /** Stands in for a year that is not given; a leap year, so that 29 February exists. */
  private static final int ANY_YEAR = 4;

  private static final Map<String, Integer> MONTHS = months();
  private static final Set<String> DAY_ENDINGS = Set.of("st", "nd", "rd", "th");
  private static final List<String> ORDINALS = List.of("first", "second", "third", "fourth");
  private static final Set<String> BEFORE_MONTH =
      Set.of(
          "in", "of", "for", "since", "from", "to", "until", "during", "before", "after", "last");

  private final String text;
  private final List<Word> words;
  private final List<Period> found = new ArrayList<>();

  /** The days from {@code first} to {@code last}. An ambiguous date gives two at one span. */
  public record Period(LocalDate first, LocalDate last, Span span) {
    public boolean hasYear() {
      return first.getYear() != ANY_YEAR;
    }

    public boolean isYear() {
      return first.getDayOfYear() == 1 && last.getDayOfYear() >= 365;
    }

    /** Whether {@code day} is an end of this period, or the day beyond one. */
    public boolean endsNear(LocalDate day) {
      LocalDate same = hasYear() ? day : day.withYear(ANY_YEAR);
      LocalDate after = hasYear() ? last.plusDays(1) : last.plusDays(1).withYear(ANY_YEAR);
      LocalDate before = hasYear() ? first.minusDays(1) : first.minusDays(1).withYear(ANY_YEAR);
      boolean february = !hasYear() && last.getDayOfYear() == 60 && same.equals(last.minusDays(1));
      return same.equals(first)
          || same.equals(last)
          || same.equals(after)
          || same.equals(before)
          || february;
    }
  }

  private Dates(String text, List<Word> words) {
    this.text = text;
    this.words = words;
  }

  /** The periods of {@code text}, whose {@link Words#split words} are given, in order. */
  public static List<Period> find(String text, List<Word> words) {
    Dates dates = new Dates(text, words);
    int at = 0;
    while (at < words.size()) {
      at = Math.max(at + 1, dates.read(at));
    }
    return dates.found;
  }

  /** Reads a period that starts at {@code at} and returns the position after it, or 0. */
  private int read(int at) {
    if (number(at) < 0) {
      String word = word(at);
      if (MONTHS.containsKey(word)) {
        return monthFirst(at);
      }
      return word.equals("q") || word.equals("h") || ORDINALS.contains(word) ? quarter(at) : 0;
    }
    int next = numeric(at);
    if (next == 0) {
      next = dayFirst(at);
    }
    if (next == 0) {
      next = quarter(at);
    }
    if (next == 0 && isYear(at)) {
      next = months(number(at), 1, 12, at, at + 1);
    }
    return next;
  }

  private int numeric(int at) {
    int a = number(at);
    int b = number(at + 1);
    int c = number(at + 2);
    if (word(at).length() == 8 && a >= 1900_00_00 && a < 2100_00_00) {
      return day(a / 10000, a / 100 % 100, a % 100, at, at + 1);
    }
    String gap = gap(at + 1);
    if (b < 0 || !(gap.equals("-") || gap.equals("/") || gap.equals("."))) {
      return 0;
    }
    if (c >= 0 && gap(at + 2).equals(gap)) {
      if (word(at).length() == 4) {
        return day(a, b, c, at, at + 3);
      }
      int year = word(at + 2).length() == 2 ? c + (c < 50 ? 2000 : 1900) : c;
      return year < 1000 ? 0 : Math.max(day(year, a, b, at, at + 3), day(year, b, a, at, at + 3));
    }
    if (isYear(at) && word(at + 1).length() <= 2 && !gap.equals(".")) {
      return months(a, b, b, at, at + 2);
    }
    if (!gap.equals("/")) {
      return 0;
    }
    return isYear(at + 1)
        ? months(b, a, a, at, at + 2)
        : Math.max(day(ANY_YEAR, a, b, at, at + 2), day(ANY_YEAR, b, a, at, at + 2));
  }

  private int dayFirst(int at) {
    int next = afterDay(at);
    int second = Set.of("to", "and").contains(word(next)) ? next + 1 : next;
    boolean range = number(second) > number(at) && (second > next || isDash(second));
    next = range ? afterDay(second) : next;
    next += word(next).equals("of") ? 1 : 0;
    Integer month = MONTHS.get(word(next));
    if (month == null || gap(next).length() > 1) {
      return 0;
    }
    int year = isYear(next + 1) ? number(next + 1) : ANY_YEAR;
    int end = next + (year == ANY_YEAR ? 1 : 2);
    int after = day(year, month, number(at), at, end);
    return range && after > 0 ? Math.max(after, day(year, month, number(second), at, end)) : after;
  }

  private int monthFirst(int at) {
    int month = MONTHS.getOrDefault(word(at), 0);
    int dayAt = word(at + 1).equals("the") ? at + 2 : at + 1;
    if (word(dayAt).length() <= 2 && number(dayAt) > 0 && gap(dayAt).length() <= 2) {
      int next = afterDay(dayAt);
      int second = word(next).equals("to") ? next + 1 : next;
      boolean range =
          word(second).length() <= 2
              && number(second) > number(dayAt)
              && (second > next || isDash(second));
      next = range ? afterDay(second) : next;
      int year = isYear(next) ? number(next) : ANY_YEAR;
      int end = year == ANY_YEAR ? next : next + 1;
      int after = day(year, month, number(dayAt), at, end);
      return range ? Math.max(after, day(year, month, number(second), at, end)) : after;
    }
    int yearAt = word(at + 1).equals("of") ? at + 2 : at + 1;
    if (isYear(yearAt)) {
      return months(number(yearAt), month, month, at, yearAt + 1);
    }
    boolean verb = word(at).equals("may") && !BEFORE_MONTH.contains(word(at - 1));
    return verb ? 0 : months(ANY_YEAR, month, month, at, at + 1);
  }

  /** Q3, H1, "third quarter", "first half of 2024", "2024 Q3". */
  private int quarter(int start) {
    int at = isYear(start) ? start + 1 : start;
    int length;
    int index;
    int next = at + 2;
    if ((word(at).equals("q") || word(at).equals("h")) && gap(at + 1).isEmpty()) {
      length = word(at).equals("q") ? 3 : 6;
      index = number(at + 1);
    } else {
      int unit = afterDay(at);
      if (!word(unit).equals("quarter") && !word(unit).equals("half")) {
        return 0;
      }
      length = word(unit).equals("quarter") ? 3 : 6;
      index = ORDINALS.indexOf(word(at)) + 1;
      index = index == 0 && unit > at + 1 ? number(at) : index;
      next = unit + 1;
    }
    int yearAt = word(next).equals("of") ? next + 1 : next;
    int year = at > start ? number(start) : ANY_YEAR;
    if (at == start && isYear(yearAt)) {
      year = number(yearAt);
      next = yearAt + 1;
    }
    return index < 1 || index > 4
        ? 0
        : months(year, (index - 1) * length + 1, index * length, start, next);
  }

  private int day(int year, int month, int day, int at, int next) {
    if (year > 9999 || month < 1 || month > 12 || !YearMonth.of(year, month).isValidDay(day)) {
      return 0;
    }
    LocalDate date = LocalDate.of(year, month, day);
    return add(date, date, at, next);
  }

  private int months(int year, int first, int last, int at, int next) {
    return first < 1 || last > 12
        ? 0
        : add(LocalDate.of(year, first, 1), YearMonth.of(year, last).atEndOfMonth(), at, next);
  }

  private int add(LocalDate first, LocalDate last, int at, int next) {
    Span span = new Span(words.get(at).span().start(), words.get(next - 1).span().end());
    found.add(new Period(first, last, span));
    return next;
  }

  private int afterDay(int at) {
    return DAY_ENDINGS.contains(word(at + 1)) && gap(at + 1).isEmpty() ? at + 2 : at + 1;
  }

  private boolean isDash(int at) {
    return gap(at).strip().equals("-") || gap(at).strip().equals("–");
  }

  private boolean isYear(int at) {
    return word(at).length() == 4 && number(at) >= 1800 && number(at) <= 2110;
  }

  private String word(int at) {
    return at >= 0 && at < words.size() ? words.get(at).text() : "";
  }

  private int number(int at) {
    String word = word(at);
    return word.length() <= 8 && Numbers.isDigits(word) ? Integer.parseInt(word) : -1;
  }

  private String gap(int at) {
    return at >= words.size()
        ? " "
        : text.substring(words.get(at - 1).span().end(), words.get(at).span().start());
  }

  private static Map<String, Integer> months() {
    Map<String, Integer> months = new HashMap<>(Map.of("sept", 9));
    for (Month month : Month.values()) {
      String name = month.name().toLowerCase(Locale.ROOT);
      months.put(name, month.getValue());
      months.put(name.substring(0, 3), month.getValue());
    }
    return Map.copyOf(months);
  }
}
