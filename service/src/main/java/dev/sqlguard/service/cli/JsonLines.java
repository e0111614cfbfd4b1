package dev.sqlguard.service.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.base.CharMatcher;
import dev.sqlguard.v1.CheckError;
import dev.sqlguard.v1.CheckResponse;
import java.util.HexFormat;

/** One line of JSON for each outcome. */
final class JsonLines implements Format {
  // Protobuf's own printer escapes these too.
  private static final CharMatcher MARKUP = CharMatcher.anyOf("<>&='").precomputed();

  @Override
  public String response(Entry.Request entry, CheckResponse response) {
    return line(ResponseJson.of(response), MARKUP);
  }

  @Override
  public String error(Entry entry, CheckError error) {
    return line(
        JsonNodeFactory.instance
            .objectNode()
            .put("id", error.getId())
            .put("error", Format.located(entry, error))
            .toString(),
        CharMatcher.none());
  }

  private static String line(String json, CharMatcher escaped) {
    StringBuilder line = new StringBuilder(json.length() + 1);
    int copied = 0;
    for (int i = 0; i < json.length(); i++) {
      char c = json.charAt(i);
      if (escaped.matches(c) || (c > '~' && isUnsafe(c))) {
        line.append(json.substring(copied, i)).append("\\u").append(HexFormat.of().toHexDigits(c));
        copied = i + 1;
      }
    }
    return line.append(json.substring(copied)).append('\n').toString();
  }

  /** JSON allows these raw, but terminals act on them and some readers end a line at them. */
  private static boolean isUnsafe(char c) {
    return Character.isISOControl(c)
        || Character.getType(c) == Character.FORMAT
        || c == 0x2028
        || c == 0x2029;
  }
}
