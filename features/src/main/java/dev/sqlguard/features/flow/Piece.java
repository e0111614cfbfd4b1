package dev.sqlguard.features.flow;

import com.google.common.base.CharMatcher;
import dev.sqlguard.features.flow.Flow.Channel;
import dev.sqlguard.features.flow.Flow.Destination;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.request.Argument;
import java.util.ArrayList;
import java.util.List;

/** Text from the argument {@code arg}, where it begins at {@code start}. */
record Piece(String text, String arg, int start) {
  static Piece of(Argument argument) {
    return new Piece(argument.text(), argument.path(), 0);
  }

  Piece slice(int from, int to) {
    return new Piece(text.substring(from, to), arg, start + from);
  }

  Piece from(int index) {
    return slice(index, text.length());
  }

  Span span() {
    return new Span(start, start + text.length());
  }

  Destination to(Channel channel) {
    return new Destination(channel, text, arg, span());
  }

  /** The parts between separators, trimmed, without the empty ones. */
  List<Piece> split(CharMatcher separator) {
    List<Piece> parts = new ArrayList<>();
    int from = 0;
    while (from < text.length()) {
      int next = separator.indexIn(text, from);
      int to = next < 0 ? text.length() : next;
      String part = text.substring(from, to);
      if (!part.isBlank()) {
        int first = to - part.stripLeading().length();
        parts.add(slice(first, first + part.strip().length()));
      }
      from = to + 1;
    }
    return parts;
  }

  boolean isUrl() {
    int scheme = text.indexOf("://");
    return scheme > 0
        && scheme < 12
        && !text.startsWith("file:")
        && text.chars().limit(scheme).allMatch(Character::isLetterOrDigit);
  }

  boolean isMailAddress() {
    int at = text.indexOf('@');
    return at > 0 && text.indexOf('.', at) > 0 && CharMatcher.anyOf(" :/\n").matchesNoneOf(text);
  }

  /** The channel that an address implies by its form. */
  Channel channel() {
    int colon = text.indexOf(':');
    if (isUrl()
        || text.startsWith("@")
        || text.startsWith("\\\\")
        || (colon > 1 && !text.startsWith("file:"))) {
      return Channel.UPLOAD;
    }
    if (text.startsWith("#")) {
      return Channel.MESSAGE;
    }
    return isMailAddress() ? Channel.MAIL : Channel.FILE;
  }
}
