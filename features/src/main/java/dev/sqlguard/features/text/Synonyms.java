package dev.sqlguard.features.text;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSetMultimap;
import java.util.List;
import java.util.Set;

/** Words that people and schemas use for the same thing, listed abbreviations included. */
public final class Synonyms {
  private static final ImmutableSetMultimap<String, String> ALIKE = load();

  private Synonyms() {}

  /** The stems that share a line of the list with {@code stem}. */
  public static Set<String> of(String stem) {
    return ALIKE.get(stem);
  }

  private static ImmutableSetMultimap<String, String> load() {
    ImmutableSetMultimap.Builder<String, String> alike = ImmutableSetMultimap.builder();
    for (String line : WordList.lines(Synonyms.class, "synonyms.txt")) {
      for (String group : Splitter.on('|').trimResults().split(line)) {
        List<String> stems = Splitter.on(' ').splitToStream(group).map(Stems::of).toList();
        stems.forEach(stem -> alike.putAll(stem, stems));
      }
    }
    return alike.build();
  }
}
