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

  // Some readers also end a line at these three.
  private static String line(String json) {
    String line = json;
    for (char c : new char[] {0x85, 0x2028, 0x2029}) {
      line = line.replace(String.valueOf(c), String.format(Locale.ROOT, "\\u%04x", (int) c));
    }
    return line + "\n";
  }
}
