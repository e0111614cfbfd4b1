package dev.sqlguard.features.doubt;

import com.google.common.base.CharMatcher;
import dev.sqlguard.features.text.Prose;
import dev.sqlguard.features.text.Stems;
import dev.sqlguard.features.text.Words;
import dev.sqlguard.features.text.Words.Word;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The user's words, and what can be told from them without understanding them. */
final class Request {
  private static final CharMatcher STOPS = CharMatcher.anyOf(".!?:;");

  private final String text;
  private final List<Word> words;
  private final Prose prose;

  Request(Prose prose) {
    this.prose = prose;
    text = prose.text();
    words = prose.words();
  }

  boolean says(Saying saying) {
    return saying.in(words);
  }

  /** Whether every sentence begins as a question or a request to see something. */
  boolean onlyAsks() {
    for (int at = 0; at < words.size(); at++) {
      if (startsSentence(at) && !Saying.ASKS.startsAt(words, at)) {
        return false;
      }
    }
    return true;
  }

  /** Whether it has the words of a name in order, and not as part of a longer name. */
  boolean spells(String name) {
    return places(name).findAny().isPresent();
  }

  /** Whether it spells the name as the thing to rebuild or remove, and not only as a source. */
  boolean orders(String name) {
    return places(name).anyMatch(at -> !afterSource(at));
  }

  private boolean afterSource(int place) {
    boolean source = false;
    boolean removing = false;
    for (int at = 0; at < place; at++) {
      if (Saying.REBUILDS.startsAt(words, at) || Saying.DELETES.startsAt(words, at)) {
        removing = Saying.DELETES.startsAt(words, at);
        source = at > 0 && Saying.NEGATES.startsAt(words, at - 1);
      } else if (Saying.SOURCES.startsAt(words, at)) {
        // In "delete all from x and reload it", x is no source.
        source |= !(removing && words.get(at).text().equals("from"));
      }
    }
    return source;
  }

  private IntStream places(String name) {
    List<String> wanted = Words.singulars(name);
    List<String> given = words.stream().map(word -> Words.singular(word.text())).toList();
    int size = wanted.size();
    return IntStream.rangeClosed(0, given.size() - size)
        .filter(at -> size > 0 && !joined(at) && !joined(at + size))
        .filter(at -> given.subList(at, at + size).equals(wanted));
  }

  /**
   * Whether it would have a flag off. "Disable" says so of {@code enabled}, not of its own word.
   */
  boolean negates(String flag) {
    Set<String> own =
        Words.split(flag).stream().map(word -> Stems.of(word.text())).collect(Collectors.toSet());
    List<Word> others =
        words.stream().filter(word -> !own.contains(Stems.of(word.text()))).toList();
    return Saying.NEGATES.in(others)
        || others.stream()
            .map(Word::text)
            .filter(word -> word.startsWith("un") || word.startsWith("in"))
            .anyMatch(word -> own.contains(Stems.of(word.substring(2))));
  }

  /** Whether it has any word of a name, in some form. */
  boolean touches(String name) {
    return Words.split(name).stream()
        .anyMatch(word -> word.text().length() > 2 && prose.vocabulary().has(word.text()));
  }

  /** Whether it has a name such as {@code daily_sales} or {@code sales.daily}. */
  boolean hasIdentifier() {
    return IntStream.range(1, words.size())
        .mapToObj(this::gapBefore)
        .anyMatch(gap -> gap.equals("_") || gap.equals("."));
  }

  Set<String> stems() {
    return words.stream()
        .map(Word::text)
        .filter(word -> !Stems.isFunctionWord(word))
        .map(Stems::of)
        .collect(Collectors.toSet());
  }

  /** Whether the word at {@code at} goes on from the one before, as in an identifier. */
  private boolean joined(int at) {
    return at > 0 && at < words.size() && gapBefore(at).chars().allMatch(c -> c == '_' || c == '-');
  }

  private boolean startsSentence(int at) {
    if (at == 0) {
      return true;
    }
    String gap = gapBefore(at);
    return gap.contains("\n") || (gap.contains(" ") && STOPS.matchesAnyOf(gap));
  }

  private String gapBefore(int at) {
    return text.substring(words.get(at - 1).span().end(), words.get(at).span().start());
  }
}
