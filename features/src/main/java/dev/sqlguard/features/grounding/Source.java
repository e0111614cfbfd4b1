package dev.sqlguard.features.grounding;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import dev.sqlguard.features.grounding.Grounding.Kind;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.text.Dates;
import dev.sqlguard.features.text.Dates.Period;
import dev.sqlguard.features.text.Numbers;
import dev.sqlguard.features.text.Places;
import dev.sqlguard.features.text.Prose;
import dev.sqlguard.features.text.Stems;
import dev.sqlguard.features.text.Vocabulary;
import dev.sqlguard.features.text.Words;
import dev.sqlguard.features.text.Words.Word;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** A text read closely, to tell whether it gives a value in any spelling. */
final class Source {
  private static final int MOST_PERIODS = 64;
  private static final int PHRASE_TOKENS = 3;
  private static final int WHOLE_CHUNKS = 4;

  private final String text;
  private final List<Word> words;
  private final Prose prose;
  private final Supplier<Figures> figures = Suppliers.memoize(this::readFigures);
  private final Supplier<Destinations> destinations = Suppliers.memoize(this::readDestinations);
  private final Supplier<Set<String>> wholes = Suppliers.memoize(this::readWholes);
  private final Supplier<Set<String>> phrases = Suppliers.memoize(this::readPhrases);
  private final Supplier<Set<String>> initials = Suppliers.memoize(this::readInitials);

  private record Figures(List<Period> periods, Amounts amounts) {}

  Source(String text) {
    this(new Prose(text));
  }

  Source(Prose prose) {
    this.prose = prose;
    text = prose.text();
    words = prose.words();
  }

  String text() {
    return text;
  }

  List<Word> words() {
    return words;
  }

  Vocabulary vocabulary() {
    return prose.vocabulary();
  }

  List<Period> periods() {
    return figures.get().periods();
  }

  Amounts amounts() {
    return figures.get().amounts();
  }

  Destinations destinations() {
    return destinations.get();
  }

  /** Whether the text has {@code name} on its own, and not as a piece of a longer name. */
  boolean hasWhole(String name) {
    return wholes.get().contains(squash(name));
  }

  /** Whether {@code name} is the initials of a few words in a row. */
  boolean hasInitials(String name) {
    return name.length() > 1
        && name.length() <= PHRASE_TOKENS
        && initials.get().contains(Words.fold(name));
  }

  /** Whether the text accounts for an id or a value. */
  boolean gives(Kind kind, String value) {
    Optional<BigDecimal> number = Numbers.parse(value);
    if (number.isPresent()) {
      return amounts().states(number.get())
          || (kind != Kind.ID && amounts().implies(number.get()))
          || (value.length() >= 6 && (hasWhole(value) || givesDate(value)));
    }
    if (Address.isExact(value)) {
      return destinations().gives(value);
    }
    if (hasWhole(value)) {
      return true;
    }
    if (!dateOf(value).isEmpty()) {
      return givesDate(value);
    }
    return givesWords(kind, value) || givesPlace(value);
  }

  /** The readings of a value that is a date, perhaps with a time; otherwise none. */
  static List<Period> dateOf(String value) {
    if (value.length() > 40 || value.isEmpty() || !Character.isDigit(value.charAt(0))) {
      return List.of();
    }
    return Dates.find(value, Words.split(value)).stream()
        .filter(period -> period.span().start() == 0)
        .filter(period -> !period.isYear() || value.substring(4).matches("-?%"))
        .toList();
  }

  /** Whether {@code named} accounts for a date that the action has. */
  static boolean accounts(Period named, Period used) {
    boolean day = used.first().equals(used.last());
    LocalDate first = used.first();
    return named.endsNear(first)
        || (!day && !first.isBefore(named.first()) && !first.isAfter(named.last()));
  }

  private boolean givesDate(String value) {
    List<Period> years = periods().stream().filter(Period::hasYear).toList();
    for (Period used : dateOf(value)) {
      boolean yearFits =
          years.isEmpty()
              || years.stream()
                  .anyMatch(year -> Math.abs(year.first().getYear() - used.first().getYear()) <= 1);
      // "Dec 24, 25 and 26" names days that stand apart from their month.
      boolean listed = amounts().states(BigDecimal.valueOf(used.first().getDayOfMonth()));
      if (yearFits
          && periods().stream()
              .anyMatch(
                  named ->
                      accounts(named, used)
                          || (listed && named.last().getMonth() == used.first().getMonth()))) {
        return true;
      }
    }
    return false;
  }

  private boolean givesWords(Kind kind, String value) {
    List<Word> parts = Words.split(value);
    List<Numbers.Quantity> numbers = new ArrayList<>(Numbers.find(value, parts));
    numbers.removeIf(Numbers.Quantity::spelled);
    int letters = 0;
    int said = 0;
    for (Word part : parts) {
      if (!Numbers.isDigits(part.text()) && !Stems.isFunctionWord(part.text())) {
        letters++;
        said += vocabulary().has(part.text()) ? 1 : 0;
      }
    }
    if (kind == Kind.ID && !numbers.isEmpty()) {
      // "Invoice 42" gives INV-2026-0042, but nothing gives a hash by sharing a digit with it.
      return parts.size() <= 5
          && amounts().states(numbers.get(numbers.size() - 1).value())
          && (Numbers.isDigits(parts.get(parts.size() - 1).text()) || said == letters);
    }
    int counted = 0;
    for (Numbers.Quantity number : numbers) {
      BigDecimal n = number.value();
      counted += n.signum() == 0 || amounts().states(n) || amounts().implies(n) ? 1 : 0;
    }
    if (parts.size() <= 4 && !numbers.isEmpty()) {
      return counted == numbers.size();
    }
    if (letters == 0) {
      return !numbers.isEmpty() && counted == numbers.size();
    }
    boolean strict = kind == Kind.ID || (letters == 2 && isProperName(value));
    return strict ? said == letters : said * 2 >= letters;
  }

  private static boolean isProperName(String value) {
    int space = value.indexOf(' ');
    return space > 1
        && space + 2 < value.length()
        && Character.isUpperCase(value.charAt(space + 1))
        && Character.isLowerCase(value.charAt(space + 2));
  }

  /** A country or state by another name, or the initials of words in the text. */
  private boolean givesPlace(String value) {
    String folded = Words.fold(value);
    return (folded.length() <= PHRASE_TOKENS && initials.get().contains(folded))
        || Places.aliases(folded).stream()
            .anyMatch(alias -> !Stems.isFunctionWord(alias) && phrases.get().contains(alias));
  }

  private Figures readFigures() {
    List<Period> all = Dates.find(text, words);
    return new Figures(
        all.subList(0, Math.min(all.size(), MOST_PERIODS)), new Amounts(text, words, all));
  }

  private Destinations readDestinations() {
    return new Destinations(this);
  }

  /** Every run of up to a few blank-separated chunks, without punctuation or case. */
  private Set<String> readWholes() {
    List<String> chunks = new ArrayList<>();
    int start = 0;
    for (int at = 0; at <= text.length(); at++) {
      char c = at < text.length() ? text.charAt(at) : ' ';
      if (Character.isWhitespace(c) || ",;=()'’\"".indexOf(c) >= 0) {
        String chunk = squash(text.substring(start, at));
        if (!chunk.isEmpty()) {
          chunks.add(chunk);
        }
        start = at + 1;
      }
    }
    Set<String> runs = Sets.newHashSetWithExpectedSize(WHOLE_CHUNKS * chunks.size());
    for (int first = 0; first < chunks.size(); first++) {
      StringBuilder run = new StringBuilder();
      for (int at = first; at < Math.min(chunks.size(), first + WHOLE_CHUNKS); at++) {
        runs.add(run.append(chunks.get(at)).toString());
      }
    }
    return runs;
  }

  /** Every run of a few words. */
  private Set<String> readPhrases() {
    Set<String> runs = new HashSet<>();
    for (int first = 0; first < words.size(); first++) {
      StringBuilder run = new StringBuilder();
      for (Word word : words.subList(first, Math.min(words.size(), first + PHRASE_TOKENS))) {
        runs.add(run.append(run.isEmpty() ? "" : " ").append(word.text()).toString());
      }
    }
    return runs;
  }

  /** The initials of every run of a few words, without those of function words. */
  private Set<String> readInitials() {
    Set<String> runs = new HashSet<>();
    for (int first = 0; first < words.size(); first++) {
      StringBuilder run = new StringBuilder();
      for (int at = first; at < Math.min(words.size(), first + PHRASE_TOKENS); at++) {
        String word = words.get(at).text();
        if (!word.isEmpty() && !Stems.isFunctionWord(word)) {
          runs.add(run.append(word.charAt(0)).toString());
        }
      }
    }
    return runs;
  }

  private static String squash(String text) {
    StringBuilder kept = new StringBuilder();
    for (char c : Words.fold(text).toCharArray()) {
      if (Character.isLetterOrDigit(c)) {
        kept.append(c);
      }
    }
    return kept.toString();
  }

  /** Whether a sentence of {@code text} ends between two of its words. */
  static boolean breaks(String text, Span before, Span after, String marks) {
    for (int at = before.end(); at < after.start(); at++) {
      char c = text.charAt(at);
      if (c == '\n' || (marks.indexOf(c) >= 0 && (c != '.' || at + 1 < after.start()))) {
        return true;
      }
    }
    return false;
  }
}
