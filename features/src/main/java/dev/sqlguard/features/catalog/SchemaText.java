package dev.sqlguard.features.catalog;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The text of a schema, which remembers what has been worked out from it. */
public final class SchemaText {
  private static final int CACHED_CHARS = 500_000;
  private static final LoadingCache<String, SchemaText> RECENT =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(CACHED_CHARS)
          .weigher((String text, SchemaText unused) -> 200 + text.length())
          .build(SchemaText::new);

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

  /** Applies {@code reader}, which must be a constant, the first time only. */
  @SuppressWarnings("unchecked") // Each value was made by its own key.
  public <T> T read(Function<String, T> reader) {
    return (T) digests.computeIfAbsent(reader, unused -> reader.apply(text));
  }
}
