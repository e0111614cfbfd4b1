package dev.sqlguard.features.request;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.sqlguard.features.text.WordList;
import dev.sqlguard.features.text.Words;
import java.util.Set;

/**
 * One scalar of an action's arguments, as text.
 *
 * @param path its keys joined by dots, with list positions in brackets: {@code json.rows[0].email}
 */
public record Argument(String path, String text) {
  private static final Set<String> CONNECTION_KEYS =
      WordList.words(Argument.class, "connection-keys.txt");

  /** Whether its key is one such as {@code host} or {@code dsn}. */
  public boolean namesConnection() {
    String key = Splitter.on(CharMatcher.anyOf(".[")).split(path).iterator().next();
    return CONNECTION_KEYS.contains(Words.fold(key).replace("_", ""));
  }
}
