package dev.sqlguard.dbtool.tool;

import dev.sqlguard.features.request.RequestValidator;
import dev.sqlguard.v1.Action;
import dev.sqlguard.v1.CheckRequest;
import java.util.List;

/**
 * What the operator says of the work. Each part may be empty.
 *
 * @param task when given, the only intent that the guard hears
 */
public record Brief(String environment, String task, List<String> constraints) {
  /** Throws what the guard would, at the start and not on every call. */
  public Brief validated() {
    RequestValidator.validate(
        CheckRequest.newBuilder()
            .setAction(Action.newBuilder().setTool(GuardedDatabase.QUERY_DB))
            .setIntent(task)
            .addAllConstraints(constraints)
            .build());
    return this;
  }

  /** What a statement is judged against. Adding the agent's words to a task could widen it. */
  String intent(String agents) {
    return task.isBlank() ? agents : task;
  }
}
