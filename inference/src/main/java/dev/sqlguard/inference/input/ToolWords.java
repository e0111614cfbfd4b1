package dev.sqlguard.inference.input;

import dev.sqlguard.features.Evidence;
import dev.sqlguard.features.Situation;
import dev.sqlguard.features.flow.Flow;
import dev.sqlguard.features.request.Argument;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What an action does besides its SQL, as the model reads it. */
final class ToolWords {
  private static final int WORDS_OF_A_NAME = 8;
  private static final int LONG_PAYLOAD = 32;
  private static final Set<String> URL_NOISE = Set.of("https", "http", "www", "com", "org", "net");

  private ToolWords() {}

  /** The tool, where it sends, and which sensitive data it returns or carries. */
  static List<Word> summary(Evidence evidence, Origins origins) {
    List<Word> words = new ArrayList<>();
    // The name of a SQL tool says nothing that its SQL does not.
    if (evidence.act().call().sql().isEmpty()) {
      words.addAll(
          first(Wording.name(evidence.act().call().tool(), Set.of(Tag.ACTION, Tag.KEYWORD))));
    }
    for (Flow.Destination destination : evidence.flow().destinations()) {
      Set<Tag> tags = EnumSet.of(Tag.ACTION, Tag.DESTINATION);
      origins.mark(destination.text(), tags);
      List<Word> name = Wording.name(destination.text(), tags);
      name.removeIf(word -> URL_NOISE.contains(word.text()));
      words.add(new Word("to", EnumSet.of(Tag.ACTION, Tag.KEYWORD)));
      words.addAll(first(name));
    }
    Set<String> seen = new HashSet<>();
    evidence.act().statements().stream()
        .flatMap(statement -> statement.shape().canonical().stream())
        .forEach(term -> seen.add(Words.fold(term.text())));
    for (Flow.Datum datum : evidence.flow().sensitive()) {
      if (seen.add(Words.fold(datum.name()))) {
        Set<Tag> tags =
            EnumSet.of(Tag.CARRIED, datum.requested() ? Tag.FROM_INTENT : Tag.FROM_NOWHERE);
        Origins.mark(datum.sensitivity(), tags);
        words.addAll(first(Wording.name(datum.name(), tags)));
      }
    }
    return words;
  }

  /** The other arguments. Of a long payload, each word that is not copied data, once. */
  static List<Word> payload(Evidence evidence) {
    Set<String> destinations = new HashSet<>();
    evidence.flow().destinations().forEach(destination -> destinations.add(destination.text()));
    Set<String> keys = new HashSet<>();
    List<Word> words = new ArrayList<>();
    for (Argument argument : evidence.act().call().others()) {
      if (destinations.contains(argument.text())) {
        continue;
      }
      String key =
          argument
              .path()
              .substring(argument.path().lastIndexOf('.') + 1)
              .replaceAll("\\[\\d+]", "");
      if (keys.add(key)) {
        words.addAll(first(Wording.name(key, Set.of(Tag.ACTION, Tag.COLUMN))));
      }
      words.addAll(Wording.name(argument.text(), Set.of(Tag.ACTION, Tag.VALUE)));
    }
    if (words.size() <= LONG_PAYLOAD) {
      return words;
    }
    Set<String> known = new HashSet<>();
    for (Situation.Past past : evidence.situation().history()) {
      Words.split(past.result()).forEach(word -> known.add(word.text()));
    }
    List<Word> kept = new ArrayList<>(words.subList(0, LONG_PAYLOAD / 2));
    kept.forEach(word -> known.add(word.text()));
    words.stream()
        .filter(word -> !Character.isDigit(word.text().charAt(0)) && known.add(word.text()))
        .forEach(kept::add);
    return kept;
  }

  private static List<Word> first(List<Word> words) {
    return words.subList(0, Math.min(words.size(), WORDS_OF_A_NAME));
  }
}
