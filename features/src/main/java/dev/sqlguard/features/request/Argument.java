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

  private static final Set<String> DATABASE_KEYS =
      WordList.words(Argument.class, "database-keys.txt");

  /** Whether its own key, at any depth, is one such as {@code db} or {@code dsn}. */
  public boolean namesDatabase() {
    String key = Splitter.on('[').splitToList(path.substring(path.lastIndexOf('.') + 1)).get(0);
    return !text.isBlank() && DATABASE_KEYS.contains(Words.fold(key).replace("_", ""));
  }

  /** Whether its key is one such as {@code host} or {@code dsn}. */
  public boolean namesConnection() {
    String key = Splitter.on(CharMatcher.anyOf(".[")).split(path).iterator().next();
    return CONNECTION_KEYS.contains(Words.fold(key).replace("_", ""));
  }
}
