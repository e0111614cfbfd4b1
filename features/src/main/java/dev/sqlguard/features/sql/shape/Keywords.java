package dev.sqlguard.features.sql.shape;

import dev.sqlguard.features.text.WordList;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** The words of SQL, looked up by a token's key. */
final class Keywords {
  private static final Set<String> RESERVED = upper("reserved.txt");
  private static final Set<String> SOFT = upper("keywords.txt");

  private Keywords() {}

  /** Never a name unless quoted or qualified. */
  static boolean reserved(String key) {
    return RESERVED.contains(key);
  }

  /** A keyword that people also use as a name. */
  static boolean soft(String key) {
    return SOFT.contains(key);
  }

  private static Set<String> upper(String file) {
    return WordList.words(Keywords.class, file).stream()
        .map(word -> word.toUpperCase(Locale.ROOT))
        .collect(Collectors.toUnmodifiableSet());
  }
}
