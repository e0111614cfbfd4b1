package dev.sqlguard.features.text;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Loads a list that is packed beside a class. Blank lines and {@code #} lines are skipped. */
public final class WordList {
  private WordList() {}

  public static List<String> lines(Class<?> owner, String name) {
    try {
      return Resources.readLines(Resources.getResource(owner, name), StandardCharsets.UTF_8)
          .stream()
          .map(String::strip)
          .filter(line -> !line.isEmpty() && !line.startsWith("#"))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The words of all lines, split at spaces. */
  public static Set<String> words(Class<?> owner, String name) {
    return lines(owner, name).stream()
        .flatMap(line -> Arrays.stream(line.split(" +")))
        .collect(Collectors.toUnmodifiableSet());
  }

  /**
   * The words of each class, from lines that read {@code class: word word}; the colon is optional.
   */
  public static ImmutableSetMultimap<String, String> classes(Class<?> owner, String name) {
    ImmutableSetMultimap.Builder<String, String> classes = ImmutableSetMultimap.builder();
    for (String line : lines(owner, name)) {
      List<String> words = Splitter.on(' ').omitEmptyStrings().splitToList(line);
      classes.putAll(
          CharMatcher.is(':').trimTrailingFrom(words.get(0)), words.subList(1, words.size()));
    }
    return classes.build();
  }
}
