package dev.sqlguard.features.text;

import com.google.common.base.Splitter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reduces the inflections of an English word to one form, which need not be a word. */
public final class Stems {
  private static final Set<String> FUNCTION_WORDS =
      WordList.words(Stems.class, "function-words.txt");
  private static final Map<String, String> IRREGULAR = irregular();
  private static final String[] ENDINGS = {
    "ation", "ating", "ated", "ate", "ment", "ing", "ion", "ed", "ly"
  };
  private static final int SHORTEST = 3;

  private Stems() {}

  /** The stem of a folded word: cancel, cancelled and cancellations share one. */
  public static String of(String word) {
    if (word.length() < SHORTEST || Character.isDigit(word.charAt(0))) {
      return word;
    }
    String stem = Words.singular(IRREGULAR.getOrDefault(word, word));
    if (stem.length() > 4 && stem.endsWith("ied")) {
      return stem.substring(0, stem.length() - 3) + "y";
    }
    for (String ending : ENDINGS) {
      int left = stem.length() - ending.length();
      if (stem.endsWith(ending) && left >= (isInflection(ending) ? SHORTEST : SHORTEST + 1)) {
        stem = stem.substring(0, left);
        break;
      }
    }
    int last = stem.length() - 1;
    if (last >= SHORTEST
        && (stem.charAt(last) == 'e' || stem.charAt(last) == stem.charAt(last - 1))) {
      return stem.substring(0, last);
    }
    return stem;
  }

  /** Whether a folded word is an article, pronoun, preposition or the like. */
  public static boolean isFunctionWord(String word) {
    return FUNCTION_WORDS.contains(word);
  }

  private static boolean isInflection(String ending) {
    return ending.equals("ed") || ending.equals("ing");
  }

  private static Map<String, String> irregular() {
    Map<String, String> bases = new HashMap<>();
    for (String line : WordList.lines(Stems.class, "irregular.txt")) {
      List<String> forms = Splitter.on(' ').splitToList(line);
      forms.forEach(form -> bases.put(form, forms.get(0)));
    }
    return Map.copyOf(bases);
  }
}
