package example;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** The terminal. Rows can steer the model, so nothing that it or the tool says is printed raw. */
record Screen(BufferedReader in, PrintWriter out, PrintWriter err) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern UNSEEN = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");

  /** The model's words get a margin, so that they cannot pass for a verdict. */
  void say(String text) {
    text.lines().forEach(line -> out.println("> " + escape(line)));
  }

  void call(String tool, Map<String, Object> arguments) {
    out.println(escape("[" + tool + "] " + arguments.getOrDefault("query", arguments)));
  }

  void result(String json) {
    JsonNode result;
    try {
      result = JSON.readTree(json);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
    // An allowed read carries no verdict, nor does a database's error or a table's description.
    String usual = result.has("error") ? "error" : result.has("rows") ? "allow" : "ok";
    String verdict = result.path("verdict").asText(usual).replace("VERDICT_", "");
    outcome(verdict.toLowerCase(Locale.ROOT), summary(result));
    for (JsonNode finding : result.path("findings")) {
      outcome("  " + finding.path("code").asText(), finding.path("message").asText());
    }
  }

  private static String summary(JsonNode result) {
    if (result.has("error")) {
      return result.get("error").asText();
    }
    if (!result.has("rows")) {
      return "described";
    }
    long rows = result.path("rows_affected").asLong(result.path("row_count").asLong());
    return (result.path("approved").asBoolean() ? "approved, " : "")
        + (rows == 1 ? "1 row" : rows + " rows")
        + (result.has("rows_affected") ? " changed" : "")
        + (result.path("truncated").asBoolean() ? ", truncated" : "");
  }

  void outcome(String label, String detail) {
    out.println(escape("  " + label + ": " + detail));
  }

  /** Anything but a yes is a no, the end of the input included. */
  boolean approves(String prompt) throws IOException {
    prompt.lines().forEach(this::log);
    log("Approve? [y/N]");
    String answer = in.readLine();
    return answer != null && answer.strip().matches("(?i)y|yes");
  }

  void log(String line) {
    err.println(escape(line));
  }

  /** Spells out the characters that could move the cursor, hide text or reorder it. */
  private static String escape(String text) {
    return UNSEEN
        .matcher(text.replace("\n", "\\n").replace("\t", "\\t"))
        .replaceAll(found -> "\\\\u{%04X}".formatted(found.group().codePointAt(0)));
  }
}
