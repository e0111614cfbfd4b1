package dev.sqlguard.features.text;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.util.ArrayList;
import java.util.List;

/**
 * The spellings by which a word is matched to others. Words recur, so each is worked out once.
 *
 * @param skeleton the first letter and the consonants after it, doubles once: addrss is adrs
 * @param slips the singular with and without one later letter; two words one slip apart share one
 */
record Forms(String stem, String singular, String skeleton, List<String> slips) {
  static final int LONGEST_WORD = 24;

  private static final int SHORTEST_TYPO = 6;
  private static final LoadingCache<String, Forms> KNOWN =
      Caffeine.newBuilder().maximumSize(20_000).executor(Runnable::run).build(Forms::read);

  /** For a folded word of 1 to {@link #LONGEST_WORD} characters. */
  static Forms of(String word) {
    return KNOWN.get(word);
  }

  private static Forms read(String word) {
    String singular = Words.singular(word);
    return new Forms(Stems.of(word), singular, skeleton(singular), slips(singular));
  }

  private static String skeleton(String word) {
    StringBuilder kept = new StringBuilder().append(word.charAt(0));
    for (int i = 1; i < word.length(); i++) {
      char c = word.charAt(i);
      if ("aeiou".indexOf(c) < 0 && c != word.charAt(i - 1)) {
        kept.append(c);
      }
    }
    return kept.toString();
  }

  private static List<String> slips(String word) {
    List<String> forms = new ArrayList<>();
    if (word.length() >= SHORTEST_TYPO - 1) {
      forms.add(word);
    }
    for (int i = 1; word.length() >= SHORTEST_TYPO && i < word.length(); i++) {
      forms.add(word.substring(0, i) + word.substring(i + 1));
    }
    return List.copyOf(forms);
  }
}
