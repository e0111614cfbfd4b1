package dev.sqlguard.features.text;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.sqlguard.features.text.Words.Word;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/**
 * The words of a text, indexed to answer whether it says another word in some form. Matching works
 * in both directions: {@code qty} is found in "quantity", and {@code quantity} in "qty". Immutable.
 */
public final class Vocabulary {
  private static final int SHORTEST_PREFIX = 3;
  private static final int RECENT_CHARS = 100_000;
  private static final Set<String> NOT_ABBREVIATIONS =
      WordList.words(Vocabulary.class, "not-abbreviations.txt");
  // Several steps of a check index the same intent, and many checks the same schema or notes.
  private static final LoadingCache<String, Vocabulary> RECENT =
      Caffeine.newBuilder()
          .maximumWeight(RECENT_CHARS)
          .<String, Vocabulary>weigher((text, vocabulary) -> 16 + text.length())
          .executor(Runnable::run)
          .build(Vocabulary::new);

  private final Set<String> words = new HashSet<>();
  private final Set<String> stems = new HashSet<>();
  private final NavigableSet<String> content = new TreeSet<>();
  private final Set<String> numbers = new HashSet<>();
  private final Set<String> compounds = new HashSet<>();
  private final Set<String> skeletons = new HashSet<>();
  private final Set<String> slips = new HashSet<>();

  /** How closely the text says a word. */
  public enum Match {
    /** The word or an inflection of it; for a number, the same value. */
    EXACT,
    /** An abbreviation, a synonym, a slip of the keyboard, or part of a compound. */
    RELATED,
    NONE
  }

  private Vocabulary(String text) {
    List<Word> split = Words.split(text);
    for (int i = 0; i < split.size(); i++) {
      String word = split.get(i).text();
      if (words.add(word)) {
        index(word);
      }
      if (i > 0 && isContent(split.get(i - 1).text()) && !Numbers.isDigits(word)) {
        compounds.add(Stems.of(split.get(i - 1).text() + word));
      }
      if (i > 1) {
        addInitials(split.get(i - 2).text(), split.get(i - 1).text(), word);
      }
    }
    Numbers.find(text, split).forEach(number -> numbers.add(Numbers.canonical(number.value())));
  }

  public static Vocabulary of(String text) {
    return text.length() > RECENT_CHARS / 10 ? new Vocabulary(text) : RECENT.get(text);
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
    if (Numbers.named(word).filter(numbers::contains).isPresent()) {
      return Match.EXACT;
    }
    if (Stems.isFunctionWord(word)) {
      return Match.NONE;
    }
    String stem = Stems.of(word);
    if (stems.contains(stem)) {
      return Match.EXACT;
    }
    return related(word, stem) ? Match.RELATED : Match.NONE;
  }

  /** Whether {@link #match} finds the word in any form. */
  public boolean has(String word) {
    return match(word) != Match.NONE;
  }

  private void index(String word) {
    if (Numbers.isDigits(word)) {
      Numbers.parse(word).map(Numbers::canonical).ifPresent(stems::add);
    }
    if (!isContent(word)) {
      return;
    }
    if (word.length() > Forms.LONGEST_WORD) {
      stems.add(Stems.of(word));
      return;
    }
    Forms forms = Forms.of(word);
    stems.add(forms.stem());
    content.add(forms.singular());
    content.add(word);
    skeletons.add(forms.skeleton());
    slips.addAll(forms.slips());
  }

  private void addInitials(String first, String second, String third) {
    if (isContent(first) && isContent(third) && !second.isEmpty()) {
      compounds.add("" + first.charAt(0) + second.charAt(0) + third.charAt(0));
    }
  }

  private boolean related(String word, String stem) {
    if (compounds.contains(stem) || !Collections.disjoint(stems, Synonyms.of(stem))) {
      return true;
    }
    if (word.length() < SHORTEST_PREFIX || word.length() > Forms.LONGEST_WORD) {
      return false;
    }
    Forms forms = Forms.of(word);
    String singular = forms.singular();
    String skeleton = forms.skeleton();
    return (skeleton.length() >= SHORTEST_PREFIX
            && (skeleton.equals(singular) ? skeletons : content).contains(skeleton))
        || startsLonger(singular.length() < SHORTEST_PREFIX ? word : singular)
        || holdsShorter(singular)
        || !Collections.disjoint(slips, forms.slips());
  }

  private boolean startsLonger(String word) {
    String longer = content.higher(word);
    return mayAbbreviate(word) && longer != null && longer.startsWith(word);
  }

  /** Whether a word of the text starts {@code word}, or ends it as in {@code orderdate}. */
  private boolean holdsShorter(String word) {
    for (int cut = SHORTEST_PREFIX; cut < word.length(); cut++) {
      String head = word.substring(0, cut);
      String tail = word.substring(cut);
      if ((content.contains(head) && (mayAbbreviate(head) || tail.equals("id")))
          || (tail.length() > 4 && content.contains(tail))) {
        return true;
      }
    }
    return false;
  }

  private static boolean mayAbbreviate(String word) {
    return word.length() >= SHORTEST_PREFIX && !NOT_ABBREVIATIONS.contains(word);
  }

  private static boolean isContent(String word) {
    return !word.isEmpty() && !Character.isDigit(word.charAt(0)) && !Stems.isFunctionWord(word);
  }
}
