package dev.sqlguard.features.flow;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSetMultimap;
import dev.sqlguard.features.text.WordList;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** A resource file in which each line is the name of a class followed by its words. */
final class WordClasses {
  static final WordClasses TOOLS = new WordClasses("tools.txt");
  static final WordClasses ARGUMENTS = new WordClasses("arguments.txt");
  static final WordClasses PROGRAMS = new WordClasses("programs.txt");

  private final ImmutableSetMultimap<String, String> classes;

  private WordClasses(String resource) {
    ImmutableSetMultimap.Builder<String, String> builder = ImmutableSetMultimap.builder();
    for (String line : WordList.lines(WordClasses.class, resource)) {
      List<String> words = Splitter.on(' ').splitToList(line);
      builder.putAll(words.get(0), words.subList(1, words.size()));
    }
    classes = builder.build();
  }

  boolean is(String word, String wordClass) {
    return classes.containsEntry(wordClass, word);
  }

  boolean any(Collection<String> words, String wordClass) {
    Set<String> members = classes.get(wordClass);
    for (String word : words) {
      if (members.contains(word)) {
        return true;
      }
    }
    return false;
  }
}
