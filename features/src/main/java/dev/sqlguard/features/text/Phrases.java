package dev.sqlguard.features.text;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableListMultimap;
import dev.sqlguard.features.text.Words.Word;
import java.util.List;

/** A list of phrases to look for among words. {@code _} in a phrase stands for any one word. */
public final class Phrases {
  private final ImmutableListMultimap<String, List<String>> byFirstWord;

  private Phrases(ImmutableListMultimap<String, List<String>> byFirstWord) {
    this.byFirstWord = byFirstWord;
  }

  /** Loads the comma-separated phrases on the lines of a list that start with {@code label:}. */
  public static Phrases load(Class<?> owner, String name, String label) {
    ImmutableListMultimap.Builder<String, List<String>> phrases = ImmutableListMultimap.builder();
    for (String line : WordList.lines(owner, name)) {
      if (line.startsWith(label + ":")) {
        String items = line.substring(label.length() + 1);
        for (String phrase : Splitter.on(',').trimResults().omitEmptyStrings().split(items)) {
          List<String> words = Splitter.on(' ').splitToList(phrase);
          phrases.put(words.get(0), words);
        }
      }
    }
    return new Phrases(phrases.build());
  }

  public boolean in(List<Word> words) {
    for (int at = 0; at < words.size(); at++) {
      if (startsAt(words, at)) {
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
      if (lengthAt(words.subList(0, end), at) == end - at) {
        return true;
      }
    }
    return false;
  }

  /** Whether {@code word} is by itself one of the phrases. */
  public boolean has(String word) {
    return byFirstWord.get(word).contains(List.of(word));
  }

  /** The number of words in the longest phrase that starts at {@code at}, or 0. */
  public int lengthAt(List<Word> words, int at) {
    if (at < 0 || at >= words.size()) {
      return 0;
    }
    if (!byFirstWord.containsKey(words.get(at).text())) {
      return 0;
    }
    int longest = 0;
    for (List<String> phrase : byFirstWord.get(words.get(at).text())) {
      int same = 1;
      while (same < phrase.size()
          && at + same < words.size()
          && (phrase.get(same).equals("_")
              || phrase.get(same).equals(words.get(at + same).text()))) {
        same++;
      }
      if (same == phrase.size()) {
        longest = Math.max(longest, same);
      }
    }
    return longest;
  }
}
