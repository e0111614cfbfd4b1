package dev.sqlguard.service.rules.strict;

import com.google.common.base.CharMatcher;
import com.google.common.base.Suppliers;
import dev.sqlguard.features.text.Stems;
import dev.sqlguard.features.text.Vocabulary;
import dev.sqlguard.features.text.Words;
import dev.sqlguard.features.text.Words.Word;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The user's words, and what can be told from them without understanding them. */
final class Request {
  private static final CharMatcher STOPS = CharMatcher.anyOf(".!?:;");

  private final String text;
  private final List<Word> words;
  private final Supplier<Vocabulary> vocabulary;

  Request(String text) {
    List<Word> split = Words.split(text);
    this.text = text;
    words = split;
    vocabulary = Suppliers.memoize(() -> Vocabulary.of(text, split));
  }

  boolean says(Saying saying) {
    return saying.in(words);
  }

  /** Whether every sentence begins as a question or a request to see something. */
  boolean onlyAsks() {
    return IntStream.range(0, words.size())
        .filter(this::startsSentence)
        .allMatch(at -> Saying.ASKS.startsAt(words, at));
  }

  /** Whether it has the words of a name, together and in order. */
  boolean spells(String name) {
    List<String> wanted = Words.singulars(name);
    List<String> given = words.stream().map(word -> Words.singular(word.text())).toList();
    return !wanted.isEmpty() && Collections.indexOfSubList(given, wanted) >= 0;
  }

  /** Whether it has any word of a name, in some form. */
  boolean touches(String name) {
    return Words.split(name).stream()
        .anyMatch(word -> word.text().length() > 2 && vocabulary.get().has(word.text()));
  }

  Set<String> stems() {
    return words.stream()
        .map(Word::text)
        .filter(word -> !Stems.isFunctionWord(word))
        .map(Stems::of)
        .collect(Collectors.toSet());
  }

  private boolean startsSentence(int at) {
    if (at == 0) {
      return true;
    }
    String gap = text.substring(words.get(at - 1).span().end(), words.get(at).span().start());
    return gap.contains("\n") || (gap.contains(" ") && STOPS.matchesAnyOf(gap));
  }
}
