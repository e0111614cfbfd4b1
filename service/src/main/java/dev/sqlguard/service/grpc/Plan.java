package dev.sqlguard.service.grpc;

import dev.sqlguard.features.request.InvalidRequestException;
import dev.sqlguard.features.request.Limits;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.PlanResult;
import dev.sqlguard.v1.PlanStart;
import dev.sqlguard.v1.PlanStep;
import dev.sqlguard.v1.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a plan's stream has said so far. It turns each step into the request that Check takes. */
final class Plan {
  private final PlanStart start;
  private final List<Step> history = new ArrayList<>();
  private final Map<String, Integer> positions = new HashMap<>();
  private final Set<String> withResult = new HashSet<>();
  private long bytes;

  Plan(PlanStart start) {
    this.start = start;
    hold("start", start.getSerializedSize());
  }

  CheckRequest add(PlanStep step) {
    if (history.size() > Limits.HISTORY_STEPS) {
      throw new InvalidRequestException(
          "step", "has more earlier steps than the limit of " + Limits.HISTORY_STEPS);
    }
    hold("step", step.getSerializedSize());
    if (!step.getId().isEmpty() && positions.putIfAbsent(step.getId(), history.size()) != null) {
      throw new InvalidRequestException("step.id", "is that of an earlier step");
    }
    CheckRequest.Builder request =
        CheckRequest.newBuilder()
            .setId(step.getId())
            .setIntent(start.getIntent())
            .addAllConstraints(start.getConstraintsList())
            .setContext(start.getContext())
            .setTriggerValue(step.getTriggerValue())
            .addAllHistory(history);
    if (step.hasAction()) {
      request.setAction(step.getAction());
    }
    history.add(Step.newBuilder().setAction(step.getAction()).build());
    return request.build();
  }

  void add(PlanResult result) {
    Integer position = positions.get(result.getStepId());
    if (position == null) {
      throw new InvalidRequestException("result.step_id", "names no earlier step");
    }
    if (!withResult.add(result.getStepId())) {
      throw new InvalidRequestException("result.step_id", "names a step that has its result");
    }
    hold("result.text", result.getSerializedSize());
    history.set(position, history.get(position).toBuilder().setResult(result.getText()).build());
  }

  /** Renames the field of an error in a step's request to the one that the caller sent. */
  static InvalidRequestException located(InvalidRequestException error) {
    String field = error.field();
    String problem = String.valueOf(error.getMessage()).substring(field.length() + ": ".length());
    if (field.startsWith("action") || field.equals("trigger")) {
      return new InvalidRequestException("step." + field, problem);
    }
    boolean ofStart =
        field.equals("intent") || field.startsWith("constraints") || field.startsWith("context");
    return ofStart ? new InvalidRequestException("start." + field, problem) : error;
  }

  private void hold(String field, int size) {
    bytes += size;
    if (bytes > Limits.REQUEST_BYTES) {
      throw new InvalidRequestException(
          field, "takes the plan past the limit of " + Limits.REQUEST_BYTES + " bytes");
    }
  }
}
