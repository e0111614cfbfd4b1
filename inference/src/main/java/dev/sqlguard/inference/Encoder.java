package dev.sqlguard.inference;

import ai.djl.huggingface.tokenizers.HuggingFaceTokenizer;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.primitives.ImmutableLongArray;
import dev.sqlguard.inference.input.Tag;
import dev.sqlguard.inference.input.Word;
import java.io.IOException;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns words and facts into the numbers that one bundle expects. */
final class Encoder implements AutoCloseable {
  private static final int CACHED_WORDS = 50_000;

  private final HuggingFaceTokenizer tokenizer;
  private final LoadingCache<String, long[]> pieces;
  private final Map<Tag, Long> tagBits = new EnumMap<>(Tag.class);
  private final Map<String, Integer> factPlaces = new HashMap<>();

  /** One row of a batch. */
  record Row(ImmutableLongArray ids, ImmutableLongArray tags, List<Integer> facts) {
    int length() {
      return ids.length();
    }
  }

  Encoder(Bundle bundle) throws IOException {
    Manifest manifest = bundle.manifest();
    tokenizer =
        HuggingFaceTokenizer.newInstance(
            bundle.folder().resolve(Bundle.TOKENIZER),
            Map.of("addSpecialTokens", "false", "padding", "false"));
    pieces =
        Caffeine.newBuilder()
            .maximumSize(CACHED_WORDS)
            .executor(Runnable::run)
            .build(
                word -> {
                  long[] ids = tokenizer.encode(word).getIds();
                  return Arrays.copyOf(ids, Math.min(ids.length, manifest.piecesPerWord()));
                });
    for (Tag tag : Tag.values()) {
      int bit = manifest.tags().indexOf(tag.name());
      tagBits.put(tag, bit < 0 ? 0 : 1L << bit);
    }
    manifest.facts().forEach(fact -> factPlaces.put(fact, factPlaces.size()));
  }

  /** Tags and facts that the bundle was not trained on are left out. */
  Row encode(List<Word> window, Set<String> facts) {
    ImmutableLongArray.Builder ids = ImmutableLongArray.builder();
    ImmutableLongArray.Builder tags = ImmutableLongArray.builder();
    for (Word word : window) {
      long bits = 0;
      for (Tag tag : word.tags()) {
        bits |= tagBits.getOrDefault(tag, 0L);
      }
      for (long id : pieces.get(word.text())) {
        ids.add(id);
        tags.add(bits);
      }
    }
    List<Integer> places =
        facts.stream().filter(factPlaces::containsKey).map(factPlaces::get).toList();
    return new Row(ids.build(), tags.build(), places);
  }

  @Override
  public void close() {
    tokenizer.close();
  }
}
