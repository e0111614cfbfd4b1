package dev.sqlguard.features.constraint;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import dev.sqlguard.features.catalog.Sensitivity;
import dev.sqlguard.features.text.WordList;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The kinds of data that constraints name, from {@code data-classes.txt}. */
final class DataClasses {
  private static final Map<String, String> PHRASES = new LinkedHashMap<>();
  private static final Map<String, List<String>> COLUMN_WORDS = new LinkedHashMap<>();

  /** Classes that cover more than any list of column names can. */
  private static final Set<String> OPEN = Set.of("health", "pay", "location", "government id");

  /** Classes whose values are recognised in a message or a file. */
  private static final Set<String> RECOGNISED =
      Set.of("email", "phone", "ssn", "card number", "personal", "secret", "sensitive", "contact");

  static {
    for (String line : WordList.lines(DataClasses.class, "data-classes.txt")) {
      String name = line.substring(0, line.indexOf(':'));
      int equals = line.indexOf('=');
      PHRASES.put(name, line.substring(name.length() + 1, equals).strip());
      COLUMN_WORDS.put(
          name,
          Splitter.on(',')
              .trimResults()
              .omitEmptyStrings()
              .splitToList(line.substring(equals + 1)));
    }
  }

  private static final Map<String, List<List<String>>> CORES =
      Maps.toMap(COLUMN_WORDS.keySet(), DataClasses::expand);

  private DataClasses() {}

  /** For each class, its names in the lexicon's notation. */
  static Map<String, String> phrases() {
    return Collections.unmodifiableMap(PHRASES);
  }

  static boolean recognisedInText(String dataClass) {
    return RECOGNISED.contains(dataClass);
  }

  /** Whether a column, rated so by the catalog, holds data of the class. */
  static Truth holds(String dataClass, String column, Sensitivity sensitivity) {
    boolean rated = sensitivity != Sensitivity.NONE;
    List<String> words = Words.singulars(column);
    return switch (dataClass) {
      // A name alone is not personal data in the contract, but may be to the operator.
      case "personal" ->
          Truth.of(sensitivity == Sensitivity.PERSONAL)
              .or(Truth.maybeIf(rated || isPersonName(words)));
      case "secret" -> Truth.of(sensitivity == Sensitivity.SECRET);
      case "sensitive" -> Truth.of(rated);
      default -> byName(dataClass, words, rated);
    };
  }

  private static boolean isPersonName(List<String> words) {
    return words.contains("surname")
        || (words.contains("name")
            && !Collections.disjoint(words, Set.of("full", "first", "last")));
  }

  private static Truth byName(String dataClass, List<String> words, boolean rated) {
    if (!COLUMN_WORDS.containsKey(dataClass)) {
      return Truth.MAYBE;
    }
    if (dataClass.equals("address") && (named("email", words) || named("ip address", words))) {
      return Truth.NO;
    }
    if (named(dataClass, words)) {
      // Unrated, it is a flag or a date about such data ("email_verified"), or no person's.
      return rated || cores(dataClass).contains(words) ? Truth.YES : Truth.MAYBE;
    }
    boolean possible = rated || (OPEN.contains(dataClass) && !words.contains("id"));
    return Truth.maybeIf(
        possible && CORES.keySet().stream().noneMatch(other -> named(other, words)));
  }

  private static boolean named(String dataClass, List<String> words) {
    for (List<String> core : cores(dataClass)) {
      if (Collections.indexOfSubList(words, core) >= 0) {
        return true;
      }
    }
    return false;
  }

  /** The phrases, as words, that mark a column of the class. */
  private static List<List<String>> cores(String dataClass) {
    return CORES.getOrDefault(dataClass, List.of());
  }

  private static List<List<String>> expand(String dataClass) {
    List<List<String>> cores = new ArrayList<>();
    for (String phrase : COLUMN_WORDS.getOrDefault(dataClass, List.of())) {
      if (phrase.startsWith("@")) {
        cores.addAll(expand(phrase.substring(1)));
      } else {
        cores.add(Splitter.on(' ').splitToStream(phrase).map(Words::singular).toList());
      }
    }
    return cores;
  }
}
