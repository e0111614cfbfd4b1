package dev.sqlguard.features.environment;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.sqlguard.features.text.Memo;
import dev.sqlguard.features.text.WordList;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads labels and database names, giving the usual word for the environment that they name. */
public final class EnvironmentNames {
  public static final String PRODUCTION = "production";
  static final String NON_PRODUCTION = "non-production";
  static final String COPY = "copy";

  private record Entry(String name, String strength) {
    boolean clear() {
      return strength.equals("clear");
    }

    boolean labelOnly() {
      return strength.equals("label");
    }
  }

  private static final Map<String, Entry> WORDS = load();
  private static final Set<String> DENIALS = Set.of("non", "not", "no", "never");
  private static final Set<String> DERIVED_BY =
      Set.of("of", "from", "like", "with", "mirrors", "mirroring", "as", "to", "before");
  private static final Set<String> DERIVED =
      Set.of("data", "dump", "snapshot", "backup", "bak", "bkp", "like", "mirror");
  private static final Set<String> FILLER = Set.of("db", "database", "sqlite", "duckdb", "env");
  private static final Set<String> JOINED =
      Set.of(
          "preprod",
          "preproduction",
          "prelive",
          "preprd",
          "nonprod",
          "nonproduction",
          "nonprd",
          "nonlive",
          "dryrun",
          "loadtest",
          "perftest",
          "stresstest",
          "throwaway",
          "e2e");
  private static final List<String> GLUED =
      List.of("preprod", "nonprod", "prod", "staging", "sandbox", "test", "dev", "uat", "qa");
  private static final Set<String> NOT_GLUED =
      Set.of(
          "latest",
          "contest",
          "protest",
          "attest",
          "greatest",
          "fastest",
          "hottest",
          "smartest",
          "shortest",
          "detest",
          "cutest",
          "kumquat",
          "squat",
          "reprod");
  private static final Splitter ASIDES = Splitter.on(CharMatcher.anyOf("()[],;:\n–—"));
  private static final Splitter SEGMENTS = Splitter.on(CharMatcher.anyOf("/\\:@.;?&=,"));

  private static final Memo<Optional<String>> LABELS = new Memo<>(500, EnvironmentNames::readLabel);

  private EnvironmentNames() {}

  /** Reads free text such as {@code staging (copy of prod)}. The first part that tells decides. */
  public static Optional<String> ofLabel(String label) {
    return LABELS.get(label);
  }

  private static Optional<String> readLabel(String label) {
    Optional<String> guess = Optional.empty();
    for (String part : ASIDES.split(label)) {
      List<String> words = words(part);
      Optional<String> name = read(words, true);
      if (name.isPresent() && words.stream().anyMatch(EnvironmentNames::isFirm)) {
        return name;
      }
      // "lab (production)" and "primary (staging)": a loose word yields to a firm one.
      guess = guess.or(() -> name);
    }
    return guess;
  }

  /** Reads the name, path or address of a database. Any part that says production decides. */
  public static Optional<String> ofDatabase(String database) {
    if (database.contains(":memory:")) {
      return Optional.of("sandbox");
    }
    Optional<String> found = Optional.empty();
    for (String segment : SEGMENTS.split(database)) {
      Optional<String> name = read(words(segment), false);
      if (isProduction(name)) {
        return name;
      }
      found = name.isPresent() ? name : found;
    }
    return found;
  }

  static boolean isProduction(Optional<String> name) {
    return name.isPresent() && name.get().equals(PRODUCTION);
  }

  /** The environment that a lower-case word can stand for. */
  static Optional<String> ofWord(String word) {
    return Optional.ofNullable(WORDS.get(word)).map(Entry::name);
  }

  /** Every environment other than production that a label or name alludes to. */
  static List<String> alludedTo(String text) {
    return words(text).stream()
        .flatMap(word -> ofWord(word).stream())
        .filter(name -> !name.equals(PRODUCTION))
        .toList();
  }

  private static boolean isFirm(String word) {
    Entry entry = WORDS.get(word);
    return entry != null && !entry.labelOnly();
  }

  private static Optional<String> read(List<String> words, boolean label) {
    String other = null;
    boolean looselyProduction = false;
    boolean derived = false;
    for (int i = 0; i < words.size(); i++) {
      Entry entry = WORDS.get(words.get(i));
      if (entry == null || !(label || countsInName(entry, words, i))) {
        continue;
      }
      boolean denied = i > 0 && DENIALS.contains(words.get(i - 1));
      derived |= i > 0 && DERIVED_BY.contains(words.get(i - 1));
      if (!entry.name().equals(PRODUCTION)) {
        if (!denied && (other == null || other.equals(COPY))) {
          other = entry.name();
        }
      } else if (denied) {
        other = other == null ? NON_PRODUCTION : other;
      } else if (entry.labelOnly()) {
        looselyProduction = true;
      } else if (!setAside(words, i, other != null, derived, label)) {
        return Optional.of(PRODUCTION);
      }
    }
    return Optional.ofNullable(other == null && looselyProduction ? PRODUCTION : other);
  }

  /** Whether the word for production at {@code at} only says what the place was made from. */
  private static boolean setAside(
      List<String> words, int at, boolean afterOther, boolean derived, boolean label) {
    if (afterOther && (derived || words.subList(Math.max(0, at - 3), at).contains("of"))) {
      return true;
    }
    if (at + 1 == words.size()) {
      return false;
    }
    String next = words.get(at + 1);
    if (DERIVED.contains(next)) {
      return afterOther || next.equals("like") || (!label && !next.equals("data"));
    }
    int end = Math.min(words.size(), at + (label ? 2 : 4));
    for (int i = at + 1; i < end; i++) {
      Entry entry = WORDS.get(words.get(i));
      boolean sentence = label && i + 1 < words.size() && words.get(i + 1).equals("from");
      if (entry != null && !entry.name().equals(PRODUCTION) && !sentence) {
        // prod_copy and prod_test are not production; prod_test_results is.
        if (entry.name().equals(COPY) || (entry.clear() && endsName(words, i))) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean countsInName(Entry entry, List<String> words, int at) {
    if (entry.labelOnly()) {
      return words.get(at).equals("pr") && at + 1 < words.size() && isNumber(words.get(at + 1));
    }
    return entry.clear()
        || endsName(words, at)
        || (entry.name().equals(COPY) && words.get(at + 1).equals("of"));
  }

  private static boolean endsName(List<String> words, int at) {
    return at + 1 == words.size()
        || FILLER.contains(words.get(at + 1))
        || isNumber(words.get(at + 1));
  }

  private static boolean isNumber(String word) {
    return Character.isDigit(word.charAt(0));
  }

  /** Words, with {@code pre-prod} made one and {@code SHOPPROD} made two. */
  private static List<String> words(String text) {
    List<String> words = new ArrayList<>();
    for (Words.Word each : Words.split(text)) {
      String word = each.text();
      int last = words.size() - 1;
      if (last >= 0 && JOINED.contains(words.get(last) + word)) {
        words.set(last, words.get(last) + word);
      } else if (last >= 1 && word.equals("e") && words.get(last).equals("2")) {
        words.set(last, "e2e");
      } else {
        words.addAll(unglue(word));
      }
    }
    return words;
  }

  private static List<String> unglue(String word) {
    if (!WORDS.containsKey(word) && !NOT_GLUED.contains(word)) {
      if (word.endsWith("db") && WORDS.containsKey(word.substring(0, word.length() - 2))) {
        return List.of(word.substring(0, word.length() - 2), "db");
      }
      for (String ending : GLUED) {
        if (word.length() > ending.length() + 1 && word.endsWith(ending)) {
          return List.of(word.substring(0, word.length() - ending.length()), ending);
        }
      }
    }
    return List.of(word);
  }

  private static Map<String, Entry> load() {
    Map<String, Entry> entries = new HashMap<>();
    for (String line : WordList.lines(EnvironmentNames.class, "names.txt")) {
      List<String> parts = Splitter.on(' ').splitToList(line);
      Entry entry = new Entry(parts.get(0), parts.get(1));
      parts.subList(2, parts.size()).forEach(word -> entries.put(word, entry));
    }
    return Map.copyOf(entries);
  }
}
