package dev.sqlguard.inference.input;

import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.text.Prose;
import dev.sqlguard.features.text.Vocabulary;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Cuts the texts of one request into the model's words. */
final class Wording {
  private static final String OPERATORS = "?<>=%";
  private static final String STOPS = ".,;:";
  private static final int LONGEST_WORD = 24;
  private static final int FIRST_STAND_IN = 201;
  private static final int STAND_INS = 150;

  private final Map<String, String> standIns = new HashMap<>();

  /** A sentence or other free text, with the punctuation that bears on its meaning. */
  static List<Word> prose(Prose prose, Function<Span, Set<Tag>> tagsAt) {
    String text = prose.text();
    List<Word> words = new ArrayList<>();
    int gapStart = 0;
    for (Words.Word word : prose.words()) {
      addPunctuation(text, new Span(gapStart, word.span().start()), tagsAt, words);
      words.add(new Word(word.text(), tagsAt.apply(word.span())));
      gapStart = word.span().end();
    }
    addPunctuation(text, new Span(gapStart, text.length()), tagsAt, words);
    return words;
  }

  /** A name or value, without its punctuation. */
  static List<Word> name(String text, Collection<Tag> tags) {
    List<Word> words = new ArrayList<>();
    for (Words.Word word : Words.split(text)) {
      Set<Tag> own = tags(tags);
      if (!words.isEmpty()) {
        own.add(Tag.CONTINUES);
      }
      words.add(new Word(word.text(), own));
    }
    return words;
  }

  static Set<Tag> tags(Collection<Tag> tags) {
    Set<Tag> copy = EnumSet.noneOf(Tag.class);
    copy.addAll(tags);
    return copy;
  }

  static String text(List<Word> words) {
    return String.join(" ", words.stream().map(Word::text).toList());
  }

  /** Marks each word that {@code other} says too. */
  static void mark(List<Word> words, Vocabulary other, Tag exact, Tag related) {
    for (Word word : words) {
      if (isPunctuation(word)) {
        continue;
      }
      switch (other.match(word.text())) {
        case EXACT -> word.tags().add(exact);
        case RELATED -> word.tags().add(related);
        case NONE -> {}
      }
    }
  }

  static boolean isPunctuation(Word word) {
    return word.text().isEmpty() || !Character.isLetterOrDigit(word.text().charAt(0));
  }

  /**
   * The word as the model gets it. A long number becomes a short one, the same throughout the
   * request: its digits would cost several tokens and teach only which ids the training data had.
   */
  Word finish(Word word) {
    String text = word.text();
    boolean year = text.length() == 4 && (text.startsWith("19") || text.startsWith("20"));
    if (text.length() > 3 && Character.isDigit(text.charAt(0)) && !year) {
      text =
          standIns.computeIfAbsent(
              text, number -> String.valueOf(FIRST_STAND_IN + standIns.size() % STAND_INS));
    }
    return new Word(shorten(text), word.tags());
  }

  private static String shorten(String text) {
    return text.codePointCount(0, text.length()) <= LONGEST_WORD
        ? text
        : text.substring(0, text.offsetByCodePoints(0, LONGEST_WORD));
  }

  // One mark for each gap, so that a run of punctuation cannot fill the window.
  private static void addPunctuation(
      String text, Span gap, Function<Span, Set<Tag>> tagsAt, List<Word> words) {
    for (int i = gap.start(); i < gap.end(); i++) {
      char c = text.charAt(i);
      boolean stop =
          STOPS.indexOf(c) >= 0
              && i + 1 < text.length()
              && Character.isWhitespace(text.charAt(i + 1));
      if (stop || OPERATORS.indexOf(c) >= 0) {
        words.add(new Word(String.valueOf(c), tagsAt.apply(new Span(i, i + 1))));
        return;
      }
    }
  }
}
