package dev.sqlguard.features.request;

import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.Trigger;

/** Refuses a request that is incomplete or past a limit, before any work is spent on it. */
public final class RequestValidator {
  private RequestValidator() {}

  public static void validate(CheckRequest request) {
    atMost("request", request.getSerializedSize(), Limits.REQUEST_BYTES, "bytes");
    if (!request.hasAction()) {
      throw new InvalidRequestException("action", "is required");
    }
    if (request.getAction().getTool().isBlank()) {
      throw new InvalidRequestException("action.tool", "is required");
    }
    if (request.getTrigger() == Trigger.UNRECOGNIZED) {
      throw new InvalidRequestException("trigger", "unknown value " + request.getTriggerValue());
    }
    if (request.getContext().getMaxRows() < 0) {
      throw new InvalidRequestException("context.max_rows", "must not be negative");
    }
    atMost("intent", request.getIntent().length(), Limits.INTENT_CHARS, "characters");
    atMost("history", request.getHistoryCount(), Limits.HISTORY_STEPS, "steps");
    atMost("constraints", request.getConstraintsCount(), Limits.CONSTRAINTS, "items");
    for (int i = 0; i < request.getConstraintsCount(); i++) {
      int length = request.getConstraints(i).length();
      atMost("constraints[" + i + "]", length, Limits.CONSTRAINT_CHARS, "characters");
    }
  }

  private static void atMost(String field, int size, int limit, String unit) {
    if (size > limit) {
      throw new InvalidRequestException(
          field, "has " + size + " " + unit + "; the limit is " + limit);
    }
  }
}
