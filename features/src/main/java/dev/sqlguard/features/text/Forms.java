package dev.sqlguard.features.text;

import java.util.ArrayList;
import java.util.List;

/**
 * The spellings by which a word is matched to others. Words recur, so each is worked out once.
 *
 * @param content it is neither a number nor a function word
 * @param synonyms the stems that mean the same
 * @param skeleton the first letter and the consonants after it, doubles once: addrss is adrs
 * @param slips the singular with and without one later letter; two words one slip apart share one
 */
record Forms(
    String word,
    boolean content,
    String stem,
    List<String> synonyms,
    String singular,
    String skeleton,
    List<String> slips) {
  static final int LONGEST_WORD = 24;

  private static final int SHORTEST_TYPO = 6;
  private static final Memo<Forms> KNOWN = new Memo<>(12_000, Forms::read);

  /** For a folded word. Beyond {@link #LONGEST_WORD} characters it has no skeleton or slips. */
  static Forms of(String word) {
    // Ids seldom recur, and would only push words out.
    return Numbers.isDigits(word)
        ? new Forms(word, false, word, List.of(), word, "", List.of())
        : KNOWN.get(word);
  }

  private static Forms read(String word) {
    String singular = Words.singular(word);
    String stem = Stems.of(word);
    boolean usual = !word.isEmpty() && word.length() <= LONGEST_WORD;
    return new Forms(
        word,
        !word.isEmpty() && !Character.isDigit(word.charAt(0)) && !Stems.isFunctionWord(word),
        stem,
        List.copyOf(Synonyms.of(stem)),
        singular,
        usual ? skeleton(singular) : "",
        usual ? slips(singular) : List.of());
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
