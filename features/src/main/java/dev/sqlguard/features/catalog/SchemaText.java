package dev.sqlguard.features.catalog;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.sqlguard.features.text.Words;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The text of a schema, which remembers what has been worked out from it. */
@SuppressWarnings("UnnecessaryLambda") // Each reader is the key to its own result.
public final class SchemaText {
  private static final int CACHED_CHARS = 500_000;
  private static final int ENTRY_CHARS = 600;
  private static final LoadingCache<String, SchemaText> RECENT =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(CACHED_CHARS)
          .weigher((String text, SchemaText unused) -> ENTRY_CHARS + text.length())
          .build(SchemaText::new);

  private static final Splitter IDENTIFIERS =
      Splitter.on(
              CharMatcher.forPredicate(c -> !Character.isLetterOrDigit(c) && c != '_' && c != '.'))
          .omitEmptyStrings();
  private static final Function<String, Set<String>> WORDS =
      schema -> words(schema).collect(Collectors.toUnmodifiableSet());
  private static final Function<String, Set<String>> QUALIFIERS =
      schema ->
          words(schema)
              .filter(word -> word.indexOf('.') > 0)
              .map(word -> word.substring(0, word.lastIndexOf('.')))
              .map(path -> path.substring(path.lastIndexOf('.') + 1))
              .collect(Collectors.toUnmodifiableSet());
  private static final Function<String, Set<String>> QUALIFIED =
      schema ->
          words(schema)
              .filter(word -> word.indexOf('.') >= 0)
              .map(word -> word.substring(word.lastIndexOf('.') + 1))
              .collect(Collectors.toUnmodifiableSet());

  private final String text;
  private final Map<Function<String, ?>, Object> digests = new ConcurrentHashMap<>();

  /** For a text that its holder keeps. */
  public SchemaText(String text) {
    this.text = text;
  }

  /** For a text that came with a request, and may come again. */
  public static SchemaText of(String text) {
    return RECENT.get(text);
  }

  public String text() {
    return text;
  }

  /** Its identifiers, folded and unquoted, with their dots. */
  public Set<String> words() {
    return read(WORDS);
  }

  /** The names that stand before a last dot. */
  public Set<String> qualifiers() {
    return read(QUALIFIERS);
  }

  /** The names that stand after a last dot. */
  public Set<String> qualified() {
    return read(QUALIFIED);
  }

  private static Stream<String> words(String schema) {
    return IDENTIFIERS.splitToStream(CharMatcher.anyOf("\"`").removeFrom(Words.fold(schema)));
  }

  /** Applies {@code reader}, which must be a constant, the first time only. */
  @SuppressWarnings("unchecked") // Each value was made by its own key.
  public <T> T read(Function<String, T> reader) {
    return (T) digests.computeIfAbsent(reader, unused -> reader.apply(text));
  }
}
