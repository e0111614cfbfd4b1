package dev.sqlguard.service.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.JsonFormat;
import dev.sqlguard.v1.CheckError;
import dev.sqlguard.v1.CheckResponse;
import java.util.Locale;

/** One line of JSON for each outcome. */
final class JsonLines implements Format {
  private static final JsonFormat.Printer PRINTER =
      JsonFormat.printer()
          .preservingProtoFieldNames()
          .alwaysPrintFieldsWithNoPresence()
          .omittingInsignificantWhitespace();

  @Override
  public String response(Entry.Request entry, CheckResponse response) {
    try {
      return line(PRINTER.print(response));
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public String error(Entry entry, CheckError error) {
    return line(
        JsonNodeFactory.instance
            .objectNode()
            .put("id", error.getId())
            .put("error", Format.located(entry, error))
            .toString());
  }

  /** JSON allows these raw, but terminals act on them and some readers end a line at them. */
  private static String line(String json) {
    StringBuilder line = new StringBuilder(json.length() + 1);
    for (int i = 0; i < json.length(); i++) {
      char c = json.charAt(i);
      if (Character.isISOControl(c)
          || Character.getType(c) == Character.FORMAT
          || c == 0x2028
          || c == 0x2029) {
        line.append(String.format(Locale.ROOT, "\\u%04x", (int) c));
      } else {
        line.append(c);
      }
    }
    return line.append('\n').toString();
  }
}
