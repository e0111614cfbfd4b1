package dev.sqlguard.service.config;

import dev.sqlguard.features.text.Words;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.TreeSet;

/** Finds the word that a mistyped one was meant to be. */
final class Spelling {
  private static final int MOST_LISTED = 20;

  private Spelling() {}

  /** The end of a message: the nearest word or, with none near, all of them. */
  static String advice(String typed, Collection<String> known) {
    return nearest(typed, known)
        .map(word -> "; did you mean " + word + "?")
        .orElse(
            known.isEmpty() || known.size() > MOST_LISTED
                ? ""
                : "; expected one of " + String.join(", ", new TreeSet<>(known)));
  }

  static Optional<String> nearest(String typed, Collection<String> known) {
    String word = Words.fold(typed);
    int most = word.length() < 7 ? 1 : word.length() < 12 ? 2 : 3;
    return known.stream()
        .filter(each -> Math.abs(each.length() - word.length()) <= most)
        .filter(each -> distance(word, Words.fold(each)) <= most)
        .sorted()
        .min(Comparator.comparingInt(each -> distance(word, Words.fold(each))));
  }

  /** The edits between two words, where swapping neighbours is one. */
  private static int distance(String a, String b) {
    int[][] edits = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int change = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        edits[i][j] = Math.min(change, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return edits[a.length()][b.length()];
  }
}
