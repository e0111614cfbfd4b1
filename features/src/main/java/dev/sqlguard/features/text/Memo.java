package dev.sqlguard.features.text;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Remembers what was worked out from words and names. Safe to share between threads.
 *
 * <p>A check asks hundreds of times, and an eviction policy would cost more than the work saved. So
 * it forgets everything when it is full, and never keeps a long text.
 */
public final class Memo<V> {
  static final int LONGEST_KEY = 48;

  private final Map<String, V> known = new ConcurrentHashMap<>();
  private final int most;
  private final Function<String, V> reader;

  /** Keeps up to {@code most} results of {@code reader}, which must be immutable. */
  public Memo(int most, Function<String, V> reader) {
    this.most = most;
    this.reader = reader;
  }

  public V get(String key) {
    if (key.length() > LONGEST_KEY) {
      return reader.apply(key);
    }
    V value = known.get(key);
    if (value == null) {
      value = reader.apply(key);
      if (known.size() >= most) {
        known.clear();
      }
      known.put(key, value);
    }
    return value;
  }
}
