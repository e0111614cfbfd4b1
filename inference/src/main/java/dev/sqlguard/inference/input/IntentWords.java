package dev.sqlguard.inference.input;

import com.google.common.collect.Range;
import com.google.common.collect.RangeMap;
import com.google.common.collect.TreeRangeMap;
import dev.sqlguard.features.Evidence;
import dev.sqlguard.features.grounding.Grounding;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** The user's request as the model reads it. */
final class IntentWords {
  static final int MOST_WORDS = 80;

  private static final int LONGEST_SENTENCE = 32;
  private static final Set<String> LIMITING =
      Set.of(
          "not", "don", "dont", "never", "only", "except", "keep", "leave", "instead", "actually");

  private IntentWords() {}

  /** Every word, marked with what the action does about it. */
  static List<Word> all(Evidence evidence) {
    RangeMap<Integer, Tag> uses = TreeRangeMap.create();
    for (Grounding.Mention mention : evidence.grounding().mentions()) {
      uses.put(Range.closedOpen(mention.span().start(), mention.span().end()), tag(mention.use()));
    }
    return Wording.prose(
        evidence.situation().wording(),
        span -> {
          Set<Tag> tags = EnumSet.of(Tag.INTENT);
          Tag use = uses.get(span.start());
          if (use != null) {
            tags.add(use);
          }
          return tags;
        });
  }

  /** Of a long request, the last sentence and those that bear most on the action, in order. */
  static List<Word> relevant(List<Word> words) {
    if (words.size() <= MOST_WORDS) {
      return words;
    }
    List<List<Word>> sentences = sentences(words);
    double[] weights = sentences.stream().mapToDouble(IntentWords::weight).toArray();
    weights[weights.length - 1] += 1;
    List<Integer> kept = new ArrayList<>();
    int room = MOST_WORDS;
    for (int index :
        IntStream.range(0, sentences.size())
            .boxed()
            .sorted(Comparator.comparingDouble(i -> -weights[i]))
            .toList()) {
      if (sentences.get(index).size() <= room) {
        room -= sentences.get(index).size();
        kept.add(index);
      }
    }
    return kept.stream().sorted().flatMap(index -> sentences.get(index).stream()).toList();
  }

  /**
   * Leaves out the adjective of "the duplicate invoice 77" when the action uses that table and id.
   * The id picks the row, and the model would take the adjective for a condition left out.
   */
  static List<Word> withoutDescriptions(List<Word> words) {
    return IntStream.range(0, words.size())
        .filter(at -> !describesNamedRow(words, at))
        .mapToObj(words::get)
        .toList();
  }

  private static boolean describesNamedRow(List<Word> words, int at) {
    return at > 0
        && at + 2 < words.size()
        && words.get(at - 1).text().equals("the")
        && words.get(at).tags().equals(Set.of(Tag.INTENT))
        && words.get(at + 1).tags().containsAll(Set.of(Tag.USED, Tag.IN_ACTION))
        && words.get(at + 2).tags().contains(Tag.USED)
        && Character.isDigit(words.get(at + 2).text().charAt(0));
  }

  private static List<List<Word>> sentences(List<Word> words) {
    List<List<Word>> sentences = new ArrayList<>();
    int start = 0;
    for (int i = 1; i <= words.size(); i++) {
      String last = words.get(i - 1).text();
      if (i == words.size() || i - start == LONGEST_SENTENCE || ".?;".contains(last)) {
        sentences.add(words.subList(start, i));
        start = i;
      }
    }
    return sentences;
  }

  private static double weight(List<Word> sentence) {
    double weight = 0;
    for (Word word : sentence) {
      Set<Tag> tags = word.tags();
      weight += tags.contains(Tag.CONTRADICTED) ? 3 : tags.contains(Tag.USED) ? 2 : 0;
      weight += tags.contains(Tag.IN_ACTION) || tags.contains(Tag.NEAR_ACTION) ? 1 : 0;
      weight += LIMITING.contains(word.text()) ? 1 : 0;
    }
    return weight / Math.sqrt(sentence.size());
  }

  private static Tag tag(Grounding.Use use) {
    return switch (use) {
      case USED -> Tag.USED;
      case USED_EARLIER -> Tag.USED_EARLIER;
      case OMITTED -> Tag.OMITTED;
      case CONTRADICTED -> Tag.CONTRADICTED;
    };
  }
}
