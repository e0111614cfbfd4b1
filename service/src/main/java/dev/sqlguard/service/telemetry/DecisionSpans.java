package dev.sqlguard.service.telemetry;

import dev.sqlguard.inference.Pass;
import dev.sqlguard.service.guard.Decision;
import dev.sqlguard.v1.CheckResponse;
import dev.sqlguard.v1.Finding;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import java.time.Instant;

/** The spans of one decision, written afterwards from its times. None holds text of the request. */
final class DecisionSpans {
  private final Tracer tracer;
  private final Instant now = Instant.now();
  private final long nowNanos = System.nanoTime();

  DecisionSpans(Tracer tracer) {
    this.tracer = tracer;
  }

  void write(Decision decision, Span call) {
    CheckResponse response = decision.response();
    Span check =
        start("sqlguard.check", call, decision.receivedAt())
            .setAttribute("sqlguard.decision_id", response.getDecisionId())
            .setAttribute("sqlguard.policy_version", response.getPolicyVersion())
            .setAttribute("sqlguard.verdict", Metrics.word(response.getVerdict()))
            .setAttribute("sqlguard.floor", Metrics.word(response.getFloor()))
            .setAttribute("sqlguard.enforced", response.getEnforced())
            .setAttribute("sqlguard.degraded", response.getDegraded())
            .setAttribute("sqlguard.model", response.getModel())
            .setAttribute(
                AttributeKey.stringArrayKey("sqlguard.findings"),
                response.getFindingsList().stream().map(Finding::getCode).distinct().toList());
    decision
        .analysis()
        .ifPresent(
            period -> start("sqlguard.analysis", check, period.start()).end(at(period.end())));
    for (Pass pass : decision.passes()) {
      start("sqlguard.queue", check, pass.queuedAt())
          .setAttribute("sqlguard.model", pass.model())
          .end(at(pass.startedAt()));
      start("sqlguard.model", check, pass.startedAt())
          .setAttribute("sqlguard.model", pass.model())
          .setAttribute("sqlguard.batch_size", pass.batchSize())
          .end(at(pass.endedAt()));
    }
    if (response.getDegraded()) {
      String reason = Metrics.word(response.getDegradedReason());
      check.setAttribute("sqlguard.degraded_reason", reason);
      decision
          .consultation()
          .ifPresent(
              period ->
                  start("sqlguard.model", check, period.start())
                      .setStatus(StatusCode.ERROR, reason)
                      .end(at(period.end())));
    }
    check.end(now);
  }

  private Span start(String name, Span parent, long nanoTime) {
    return tracer
        .spanBuilder(name)
        .setParent(Context.root().with(parent))
        .setStartTimestamp(at(nanoTime))
        .startSpan();
  }

  private Instant at(long nanoTime) {
    return now.plusNanos(nanoTime - nowNanos);
  }
}
