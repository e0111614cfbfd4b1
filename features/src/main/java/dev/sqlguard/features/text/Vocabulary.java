package dev.sqlguard.features.text;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import dev.sqlguard.features.text.Words.Word;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The words of a text, indexed to answer whether it says another word in some form. Matching works
 * in both directions: {@code qty} is found in "quantity", and {@code quantity} in "qty". Immutable.
 */
public final class Vocabulary {
  private static final int USUAL_WORDS = 48;

  private final Set<String> words;
  private final Set<String> stems;
  private final Set<String> numbers = new HashSet<>();
  private final Supplier<Resemblances> resemblances;

  /** How closely the text says a word. */
  public enum Match {
    /** The word or an inflection of it; for a number, the same value. */
    EXACT,
    /** An abbreviation, a synonym, a slip of the keyboard, or part of a compound. */
    RELATED,
    NONE
  }

  Vocabulary(String text, List<Word> split) {
    // A schema repeats its words, and its vocabulary is kept.
    int expected = Math.min(split.size(), USUAL_WORDS);
    words = Sets.newHashSetWithExpectedSize(expected);
    stems = Sets.newHashSetWithExpectedSize(expected);
    List<Forms> all = new ArrayList<>(split.size());
    for (Word word : split) {
      Forms forms = Forms.of(word.text());
      all.add(forms);
      words.add(forms.word());
      if (forms.content()) {
        stems.add(forms.stem());
      } else if (Numbers.isDigits(forms.word())) {
        Numbers.parse(forms.word()).map(Numbers::canonical).ifPresent(stems::add);
      }
    }
    Numbers.find(text, split).forEach(number -> numbers.add(Numbers.canonical(number.value())));
    resemblances = Suppliers.memoize(() -> new Resemblances(all));
  }

  public static Vocabulary of(String text) {
    return new Vocabulary(text, Words.split(text));
  }

  /** Looks up one folded word, as {@link Words#split} gives it. */
  public Match match(String word) {
    if (words.contains(word)) {
      return Match.EXACT;
    }
    if (Numbers.isDigits(word)) {
      String value = Numbers.parse(word).map(Numbers::canonical).orElse(word);
      if (numbers.contains(value)) {
        return Match.EXACT;
      }
      return Collections.disjoint(Synonyms.of(value), stems) ? Match.NONE : Match.RELATED;
    }
    Optional<String> named = Numbers.named(word);
    if (named.isPresent() && numbers.contains(named.get())) {
      return Match.EXACT;
    }
    if (Stems.isFunctionWord(word)) {
      return Match.NONE;
    }
    Forms forms = Forms.of(word);
    if (stems.contains(forms.stem())) {
      return Match.EXACT;
    }
    boolean related =
        !Collections.disjoint(stems, forms.synonyms()) || resemblances.get().has(forms);
    return related ? Match.RELATED : Match.NONE;
  }

  /** Whether {@link #match} finds the word in any form. */
  public boolean has(String word) {
    return match(word) != Match.NONE;
  }
}
