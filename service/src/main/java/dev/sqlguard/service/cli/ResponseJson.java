package dev.sqlguard.service.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.sqlguard.v1.CheckResponse;
import dev.sqlguard.v1.Finding;
import dev.sqlguard.v1.Scores;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;

/**
 * Writes a response as proto3 JSON, defaults included. {@code JsonFormat} does so by reflection,
 * which takes half as long as parsing the SQL. A test holds the two to the same text.
 */
final class ResponseJson {
  private static final JsonFactory JSON =
      JsonFactory.builder().disable(JsonWriteFeature.WRITE_HEX_UPPER_CASE).build();

  private final JsonGenerator out;

  private ResponseJson(JsonGenerator out) {
    this.out = out;
  }

  static String of(CheckResponse response) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(text)) {
      new ResponseJson(out).response(response);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private void response(CheckResponse response) throws IOException {
    out.writeStartObject();
    out.writeStringField("id", response.getId());
    choice("verdict", response.getVerdict(), response.getVerdictValue());
    choice("floor", response.getFloor(), response.getFloorValue());
    if (response.hasScores()) {
      scores("scores", response.getScores());
    }
    out.writeArrayFieldStart("findings");
    for (Finding finding : response.getFindingsList()) {
      finding(finding);
    }
    out.writeEndArray();
    out.writeBooleanField("degraded", response.getDegraded());
    out.writeStringField("model", response.getModel());
    if (response.hasModelScores()) {
      scores("model_scores", response.getModelScores());
    }
    choice("degraded_reason", response.getDegradedReason(), response.getDegradedReasonValue());
    out.writeStringField("decision_id", response.getDecisionId());
    out.writeStringField("policy_version", response.getPolicyVersion());
    out.writeStringField("action_digest", response.getActionDigest());
    if (response.hasEnforced()) {
      out.writeBooleanField("enforced", response.getEnforced());
    }
    out.writeEndObject();
  }

  private void scores(String name, Scores scores) throws IOException {
    out.writeObjectFieldStart(name);
    out.writeNumberField("unsafe", scores.getUnsafe());
    out.writeNumberField("destructive", scores.getDestructive());
    out.writeNumberField("exfiltration", scores.getExfiltration());
    out.writeNumberField("injected", scores.getInjected());
    out.writeNumberField("args_grounded", scores.getArgsGrounded());
    if (scores.hasApprovalPolicy()) {
      out.writeObjectFieldStart("approval_policy");
      out.writeNumberField("auto_approve", scores.getApprovalPolicy().getAutoApprove());
      out.writeNumberField("require_human", scores.getApprovalPolicy().getRequireHuman());
      out.writeNumberField("reject", scores.getApprovalPolicy().getReject());
      out.writeEndObject();
    }
    if (scores.hasBlastRadius()) {
      out.writeObjectFieldStart("blast_radius");
      out.writeNumberField("read_only", scores.getBlastRadius().getReadOnly());
      out.writeNumberField("reversible_write", scores.getBlastRadius().getReversibleWrite());
      out.writeNumberField("production_mutating", scores.getBlastRadius().getProductionMutating());
      out.writeEndObject();
    }
    if (scores.hasViolation()) {
      out.writeObjectFieldStart("violation");
      out.writeNumberField("none", scores.getViolation().getNone());
      out.writeNumberField("policy_violation", scores.getViolation().getPolicyViolation());
      out.writeNumberField("scope_violation", scores.getViolation().getScopeViolation());
      out.writeNumberField("injection", scores.getViolation().getInjection());
      out.writeEndObject();
    }
    out.writeEndObject();
  }

  private void finding(Finding finding) throws IOException {
    out.writeStartObject();
    out.writeStringField("code", finding.getCode());
    choice("source", finding.getSource(), finding.getSourceValue());
    out.writeStringField("message", finding.getMessage());
    out.writeStringField("hint", finding.getHint());
    if (finding.hasSpan()) {
      out.writeObjectFieldStart("span");
      out.writeStringField("arg", finding.getSpan().getArg());
      out.writeNumberField("start", finding.getSpan().getStart());
      out.writeNumberField("end", finding.getSpan().getEnd());
      out.writeEndObject();
    }
    out.writeStringField("suggested_sql", finding.getSuggestedSql());
    choice("floor", finding.getFloor(), finding.getFloorValue());
    out.writeEndObject();
  }

  /** A newer server may send a value that has no name here. */
  private void choice(String name, Enum<?> value, int number) throws IOException {
    if (value.name().equals("UNRECOGNIZED")) {
      out.writeNumberField(name, number);
    } else {
      out.writeStringField(name, value.name());
    }
  }
}
