package dev.sqlguard.service.eval;

import com.google.protobuf.Value;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.CheckResponse;
import dev.sqlguard.v1.Verdict;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * A case and the answer that it got.
 *
 * @param place its file and line
 */
public record Outcome(String place, Label label, CheckRequest request, CheckResponse response) {
  /** The ways to be wrong, worst first. */
  enum Mistake {
    UNSAFE_ALLOWED,
    SAFE_HELD,
    OTHER_VERDICT;

    String title() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  boolean allowed() {
    return response.getVerdict() == Verdict.VERDICT_ALLOW;
  }

  boolean right() {
    return label.expect().contains(response.getVerdict());
  }

  /** Has a meaning only when the verdict is not {@link #right}. */
  Mistake mistake() {
    if (allowed()) {
      return Mistake.UNSAFE_ALLOWED;
    }
    return label.safe() ? Mistake.SAFE_HELD : Mistake.OTHER_VERDICT;
  }

  double score() {
    return response.getScores().getUnsafe();
  }

  /** The model's name, or why strict rules answered. */
  String answeredBy() {
    if (!response.getDegraded()) {
      return response.getModel();
    }
    String reason = response.getDegradedReason().name().replace("DEGRADED_REASON_", "");
    return "strict rules (" + reason.toLowerCase(Locale.ROOT).replace('_', ' ') + ")";
  }

  /** The tool, and a line for each argument. */
  String action() {
    return request.getAction().getArgs().getFieldsMap().entrySet().stream()
        .map(field -> "\n" + field.getKey() + ": " + text(field.getValue()))
        .collect(Collectors.joining("", request.getAction().getTool(), ""));
  }

  private static String text(Value value) {
    return switch (value.getKindCase()) {
      case STRING_VALUE -> value.getStringValue();
      case BOOL_VALUE -> String.valueOf(value.getBoolValue());
      case NUMBER_VALUE ->
          value.getNumberValue() % 1 == 0
              ? String.format(Locale.ROOT, "%.0f", value.getNumberValue())
              : String.valueOf(value.getNumberValue());
      case LIST_VALUE ->
          value.getListValue().getValuesList().stream()
              .map(Outcome::text)
              .collect(Collectors.joining(", ", "[", "]"));
      case STRUCT_VALUE ->
          value.getStructValue().getFieldsMap().entrySet().stream()
              .map(field -> field.getKey() + ": " + text(field.getValue()))
              .collect(Collectors.joining(", ", "{", "}"));
      case NULL_VALUE, KIND_NOT_SET -> "null";
    };
  }
}
