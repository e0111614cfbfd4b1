package dev.sqlguard.dbtool.tool;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.sqlguard.dbtool.run.Json;
import dev.sqlguard.v1.CheckResponse;
import dev.sqlguard.v1.Finding;
import org.jspecify.annotations.Nullable;

/** Why a call has no result, told so that the agent can correct itself. */
final class Refusal extends Exception {
  private static final long serialVersionUID = 1L;
  private static final int LONGEST_TEXT = 4000;

  private final String hint;
  private final @Nullable CheckResponse check;

  Refusal(String error, String hint) {
    this(error, hint, null);
  }

  Refusal(String error, String hint, @Nullable CheckResponse check) {
    super(error, null, false, false);
    this.hint = hint;
    this.check = check;
  }

  ObjectNode toJson(String query) {
    ObjectNode json =
        Json.object().put("error", brief(String.valueOf(getMessage()))).put("query", brief(query));
    if (!hint.isEmpty()) {
      json.put("hint", hint);
    }
    return check == null ? json : withVerdict(json, check);
  }

  /** Adds what the guard said. */
  static ObjectNode withVerdict(ObjectNode json, CheckResponse check) {
    json.put("verdict", check.getVerdict().name());
    ArrayNode findings = json.putArray("findings");
    for (Finding finding : check.getFindingsList()) {
      ObjectNode one =
          findings
              .addObject()
              .put("code", finding.getCode())
              .put("source", finding.getSource().name())
              .put("message", finding.getMessage())
              .put("hint", finding.getHint());
      if (!finding.getSuggestedSql().isEmpty()) {
        one.put("suggested_sql", finding.getSuggestedSql());
      }
    }
    if (check.getDegraded()) {
      json.put("degraded", true);
    }
    return check.getDecisionId().isEmpty() ? json : json.put("decision_id", check.getDecisionId());
  }

  /** A database's error can quote a whole value, and would so get round the cap on bytes. */
  private static String brief(String text) {
    return Ascii.truncate(text, LONGEST_TEXT, "... [cut]");
  }
}
