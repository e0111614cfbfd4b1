package dev.sqlguard.features.text;

import com.google.common.base.Splitter;
import java.util.List;

/** A name in which {@code *} stands for any run of characters. It is compared as it is given. */
public record NamePattern(String text) {
  public boolean matches(String name) {
    if (exact()) {
      return text.equals(name);
    }
    List<String> pieces = Splitter.on('*').splitToList(text);
    String tail = pieces.get(pieces.size() - 1);
    int at = name.startsWith(pieces.get(0)) ? pieces.get(0).length() : -1;
    for (String piece : pieces.subList(1, pieces.size() - 1)) {
      int found = at < 0 ? -1 : name.indexOf(piece, at);
      at = found < 0 ? -1 : found + piece.length();
    }
    return at >= 0 && name.endsWith(tail) && name.length() - tail.length() >= at;
  }

  public boolean exact() {
    return text.indexOf('*') < 0;
  }

  /** How many characters it spells out. */
  public int spelled() {
    return text.replace("*", "").length();
  }
}
