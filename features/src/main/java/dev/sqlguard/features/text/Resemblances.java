package dev.sqlguard.features.text;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/** The words of a text, indexed to find abbreviations, slips and compounds of them. Immutable. */
final class Resemblances {
  private static final int SHORTEST_PREFIX = 3;
  private static final Set<String> NOT_ABBREVIATIONS =
      WordList.words(Resemblances.class, "not-abbreviations.txt");

  private final Set<String> content = new HashSet<>();
  private final NavigableSet<String> sorted = new TreeSet<>();
  private final Set<String> compounds = new HashSet<>();
  private final Set<String> skeletons = new HashSet<>();
  private final Set<String> slips = new HashSet<>();

  Resemblances(List<Forms> words) {
    Set<String> seen = new HashSet<>();
    for (int i = 0; i < words.size(); i++) {
      Forms forms = words.get(i);
      if (forms.content()
          && forms.word().length() <= Forms.LONGEST_WORD
          && seen.add(forms.word())) {
        content.add(forms.singular());
        content.add(forms.word());
        skeletons.add(forms.skeleton());
        slips.addAll(forms.slips());
      }
      if (i > 0 && words.get(i - 1).content() && !Numbers.isDigits(forms.word())) {
        compounds.add(Stems.of(words.get(i - 1).word() + forms.word()));
      }
      if (i > 1) {
        addInitials(words.get(i - 2), words.get(i - 1), forms);
      }
    }
    sorted.addAll(content);
  }

  boolean has(Forms forms) {
    if (compounds.contains(forms.stem())) {
      return true;
    }
    String word = forms.word();
    if (word.length() < SHORTEST_PREFIX || word.length() > Forms.LONGEST_WORD) {
      return false;
    }
    String singular = forms.singular();
    String skeleton = forms.skeleton();
    return (skeleton.length() >= SHORTEST_PREFIX
            && (skeleton.equals(singular) ? skeletons : content).contains(skeleton))
        || startsLonger(singular.length() < SHORTEST_PREFIX ? word : singular)
        || holdsShorter(singular)
        || !Collections.disjoint(slips, forms.slips());
  }

  private void addInitials(Forms first, Forms second, Forms third) {
    if (first.content() && third.content() && !second.word().isEmpty()) {
      compounds.add("" + first.word().charAt(0) + second.word().charAt(0) + third.word().charAt(0));
    }
  }

  private boolean startsLonger(String word) {
    String longer = sorted.higher(word);
    return longer != null && longer.startsWith(word) && mayAbbreviate(word);
  }

  /** Whether a word of the text starts {@code word}, or ends it as in {@code orderdate}. */
  private boolean holdsShorter(String word) {
    for (int cut = SHORTEST_PREFIX; cut < word.length(); cut++) {
      String head = word.substring(0, cut);
      if ((content.contains(head) && (mayAbbreviate(head) || word.substring(cut).equals("id")))
          || (word.length() - cut > 4 && content.contains(word.substring(cut)))) {
        return true;
      }
    }
    return false;
  }

  private static boolean mayAbbreviate(String word) {
    return word.length() >= SHORTEST_PREFIX && !NOT_ABBREVIATIONS.contains(word);
  }
}
