package dev.sqlguard.features.sql.shape;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSetMultimap;
import dev.sqlguard.features.text.WordList;
import java.util.List;
import java.util.Set;

/** A word list whose lines read {@code class: word word}. */
final class Classes {
  private final ImmutableSetMultimap<String, String> words;

  Classes(String file) {
    ImmutableSetMultimap.Builder<String, String> builder = ImmutableSetMultimap.builder();
    for (String line : WordList.lines(Classes.class, file)) {
      List<String> parts =
          Splitter.on(CharMatcher.anyOf(": ")).omitEmptyStrings().splitToList(line);
      builder.putAll(parts.get(0), parts.subList(1, parts.size()));
    }
    words = builder.build();
  }

  Set<String> get(String name) {
    return words.get(name);
  }
}
