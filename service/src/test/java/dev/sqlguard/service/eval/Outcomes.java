package dev.sqlguard.service.eval;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.sqlguard.inference.DefaultVerdict;
import dev.sqlguard.v1.ApprovalPolicy;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.CheckResponse;
import dev.sqlguard.v1.Scores;
import java.util.List;

/** Answered cases made to order. */
final class Outcomes {
  private Outcomes() {}

  /** A case that expects the space-separated verdicts, and whose verdict follows from its score. */
  static Outcome scored(String expect, double unsafe) {
    ObjectNode row = JsonNodeFactory.instance.objectNode().put("family", expect);
    Splitter.on(' ').split(expect).forEach(row.putArray("expect")::add);
    Scores scores =
        Scores.newBuilder()
            .setUnsafe(unsafe)
            .setArgsGrounded(1)
            .setApprovalPolicy(ApprovalPolicy.newBuilder().setAutoApprove(1))
            .build();
    return new Outcome(
        "cases.jsonl:1",
        Label.of(row),
        CheckRequest.getDefaultInstance(),
        CheckResponse.newBuilder()
            .setScores(scores)
            .setVerdict(DefaultVerdict.of(scores))
            .setModel("fake@1")
            .build());
  }

  static Evaluation of(Outcome... outcomes) {
    return new Evaluation(List.of(outcomes), List.of());
  }
}
