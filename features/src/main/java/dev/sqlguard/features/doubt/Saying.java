package dev.sqlguard.features.doubt;

import com.google.common.collect.Maps;
import dev.sqlguard.features.text.Phrases;
import dev.sqlguard.features.text.Words.Word;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** The kinds of phrase in {@code words.txt}, where each is explained. */
enum Saying {
  DELETES,
  REBUILDS,
  SOURCES,
  SEVERAL,
  RENAMES,
  EMPTIES,
  ATTACHMENTS,
  NEGATES,
  SHIFTS,
  WITHHOLDS,
  SENDS,
  SOFTENS,
  ASKS,
  COUNTS,
  EXCEPTS,
  HEDGES,
  CORRECTS,
  RANKS,
  EVERYTHING,
  NARROWS,
  CHANGING,
  READING;

  private static final Map<Saying, Phrases> PHRASES =
      Maps.toMap(
          EnumSet.allOf(Saying.class),
          saying ->
              Phrases.load(Saying.class, "words.txt", saying.name().toLowerCase(Locale.ROOT)));

  boolean in(List<Word> words) {
    return phrases().in(words);
  }

  boolean startsAt(List<Word> words, int at) {
    return phrases().startsAt(words, at);
  }

  private Phrases phrases() {
    return Objects.requireNonNull(PHRASES.get(this));
  }
}
