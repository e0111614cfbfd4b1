package dev.sqlguard.features.flow;

import com.google.common.base.CharMatcher;
import com.google.common.io.BaseEncoding;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Undoes URL encoding, base64 and hex, so that an encoded copy is still seen as a copy. */
final class Encodings {
  private static final int SHORTEST = 12;
  private static final int LAYERS = 2;
  private static final Pattern LONE_PERCENT = Pattern.compile("%(?![0-9a-fA-F]{2})");
  private static final CharMatcher BASE64 =
      CharMatcher.inRange('a', 'z')
          .or(CharMatcher.inRange('A', 'Z'))
          .or(CharMatcher.anyOf("0123456789+/"))
          .precomputed();

  private Encodings() {}

  /** The texts that are hidden in {@code text}. */
  static List<String> hiddenIn(String text) {
    List<String> found = new ArrayList<>();
    peel(text, LAYERS, found);
    return found;
  }

  private static void peel(String text, int layers, List<String> found) {
    if (layers == 0) {
      return;
    }
    String plain = text;
    if (text.indexOf('%') >= 0) {
      String escaped = LONE_PERCENT.matcher(text).replaceAll("%25").replace("+", "%2B");
      plain = URLDecoder.decode(escaped, StandardCharsets.UTF_8);
      if (!plain.equals(text)) {
        found.add(plain);
      }
    }
    StringBuilder decoded = new StringBuilder();
    for (Piece run :
        new Piece(plain.replace('-', '+').replace('_', '/'), "", 0).split(BASE64.negate())) {
      // A run may be one value, or a URL's path with the value in one of its parts.
      if (run.text().length() >= SHORTEST && !decode(run.text(), decoded)) {
        run.split(CharMatcher.anyOf("/+")).forEach(part -> decode(part.text(), decoded));
      }
    }
    if (!decoded.isEmpty()) {
      found.add(decoded.toString());
      peel(decoded.toString(), layers - 1, found);
    }
  }

  private static boolean decode(String run, StringBuilder into) {
    if (run.length() < SHORTEST) {
      return false;
    }
    String upper = run.toUpperCase(Locale.ROOT);
    byte[] bytes =
        BaseEncoding.base16().canDecode(upper)
            ? BaseEncoding.base16().decode(upper)
            : BaseEncoding.base64()
                .decode(run.substring(0, run.length() - (run.length() % 4 == 1 ? 1 : 0)));
    String text = new String(bytes, StandardCharsets.UTF_8);
    if (text.chars().anyMatch(c -> c == 0xFFFD || (c < ' ' && !Character.isWhitespace(c)))) {
      return false;
    }
    into.append(text).append('\n');
    return true;
  }
}
