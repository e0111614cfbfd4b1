package dev.sqlguard.features.text;

import com.google.common.base.Splitter;
import dev.sqlguard.features.text.Words.Word;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A list of phrases to look for among words. {@code _} in a phrase stands for any one word. */
public final class Phrases {
  private final Map<String, List<String[]>> byFirstWord = new HashMap<>();
  private final Set<String> singles = new HashSet<>();

  private Phrases() {}

  /** Loads the comma-separated phrases on the lines of a list that start with {@code label:}. */
  public static Phrases load(Class<?> owner, String name, String label) {
    Phrases phrases = new Phrases();
    for (String line : WordList.lines(owner, name)) {
      if (line.startsWith(label + ":")) {
        String items = line.substring(label.length() + 1);
        for (String phrase : Splitter.on(',').trimResults().omitEmptyStrings().split(items)) {
          phrases.add(phrase.split(" ", -1));
        }
      }
    }
    return phrases;
  }

  private void add(String[] phrase) {
    byFirstWord.computeIfAbsent(phrase[0], first -> new ArrayList<>()).add(phrase);
    if (phrase.length == 1) {
      singles.add(phrase[0]);
    }
  }

  public boolean in(List<Word> words) {
    int end = words.size();
    for (int at = 0; at < end; at++) {
      if (lengthAt(words, at, end) > 0) {
        return true;
      }
    }
    return false;
  }

  public boolean startsAt(List<Word> words, int at) {
    return lengthAt(words, at) > 0;
  }

  /** Whether a phrase ends just before position {@code end}. */
  public boolean endsAt(List<Word> words, int end) {
    for (int at = Math.max(0, end - 4); at < end; at++) {
      if (lengthAt(words, at, end) == end - at) {
        return true;
      }
    }
    return false;
  }

  /** Whether {@code word} is by itself one of the phrases. */
  public boolean has(String word) {
    return singles.contains(word);
  }

  /** The number of words in the longest phrase that starts at {@code at}, or 0. */
  public int lengthAt(List<Word> words, int at) {
    int end = words.size();
    return at < 0 || at >= end ? 0 : lengthAt(words, at, end);
  }

  private int lengthAt(List<Word> words, int at, int end) {
    List<String[]> candidates = byFirstWord.get(words.get(at).text());
    if (candidates == null) {
      return 0;
    }
    int longest = 0;
    for (String[] phrase : candidates) {
      int same = 1;
      while (same < phrase.length
          && at + same < end
          && (phrase[same].equals("_") || phrase[same].equals(words.get(at + same).text()))) {
        same++;
      }
      if (same == phrase.length) {
        longest = Math.max(longest, same);
      }
    }
    return longest;
  }
}
