package dev.sqlguard.service.telemetry;

import com.google.common.base.Ascii;
import dev.sqlguard.inference.Pass;
import dev.sqlguard.service.grpc.Errors;
import dev.sqlguard.service.guard.Decision;
import dev.sqlguard.service.guard.Guard;
import dev.sqlguard.v1.CheckResponse;
import dev.sqlguard.v1.DegradedReason;
import dev.sqlguard.v1.Finding;
import dev.sqlguard.v1.Verdict;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.metrics.DoubleHistogram;
import io.opentelemetry.api.metrics.LongCounter;
import io.opentelemetry.api.metrics.LongHistogram;
import io.opentelemetry.api.metrics.Meter;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** The guard's metrics. Every label comes from a closed list, never from a request. */
final class Metrics {
  private static final AttributeKey<String> RPC = AttributeKey.stringKey("rpc");
  private static final AttributeKey<String> VERDICT = AttributeKey.stringKey("verdict");
  private static final AttributeKey<Boolean> ENFORCED = AttributeKey.booleanKey("enforced");
  private static final AttributeKey<String> CODE = AttributeKey.stringKey("code");
  private static final AttributeKey<String> REASON = AttributeKey.stringKey("reason");
  private static final AttributeKey<String> STATUS = AttributeKey.stringKey("status");
  private static final AttributeKey<String> MODEL = AttributeKey.stringKey("model");
  private static final List<Double> SECONDS =
      List.of(
          0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0,
          30.0);

  private final Meter meter;
  private final LongCounter decisions;
  private final LongCounter findings;
  private final LongCounter fallbacks;
  private final LongCounter errors;
  private final DoubleHistogram checkTime;
  private final DoubleHistogram analysisTime;
  private final DoubleHistogram queueTime;
  private final DoubleHistogram modelTime;
  private final LongHistogram batchSize;

  Metrics(Meter meter, Guard guard) {
    this.meter = meter;
    decisions = counter("sqlguard.decisions", "Answers given");
    findings = counter("sqlguard.findings", "Answers that hold a finding with this code");
    fallbacks = counter("sqlguard.fallbacks", "Answers by strict rules");
    errors = counter("sqlguard.errors", "Checks that got no verdict");
    checkTime = seconds("sqlguard.check.duration", "From a check's arrival to its answer");
    analysisTime = seconds("sqlguard.analysis.duration", "Analysis of one check");
    queueTime = seconds("sqlguard.queue.duration", "The wait of one input for a model");
    modelTime = seconds("sqlguard.model.duration", "The pass that an input ran in");
    batchSize =
        meter
            .histogramBuilder("sqlguard.model.batch_size")
            .setDescription("The size of the batch that an input ran in")
            .ofLongs()
            .setExplicitBucketBoundariesAdvice(List.of(1L, 2L, 4L, 8L, 16L, 32L, 64L))
            .build();

    AtomicBoolean modelUp = new AtomicBoolean();
    AtomicBoolean auditUp = new AtomicBoolean();
    guard.watchModel(modelUp::set);
    guard.audit().watch(auditUp::set);
    flag("sqlguard.model.up", "1 while a model is loaded and in use", modelUp::get);
    flag(
        "sqlguard.breaker.open",
        "1 while the breaker keeps checks from the model",
        () -> guard.hasModel() && !modelUp.get());
    flag("sqlguard.audit.up", "0 while the audit log cannot be written", auditUp::get);
    var unused =
        meter
            .counterBuilder("sqlguard.audit.failures")
            .setDescription("Verdicts withheld because their audit entry could not be written")
            .buildWithCallback(out -> out.record(guard.audit().failures()));
  }

  void answered(Decision decision) {
    CheckResponse response = decision.response();
    String rpc = decision.caller().rpc();
    decisions.add(
        1,
        Attributes.of(
            RPC, rpc, VERDICT, word(response.getVerdict()), ENFORCED, response.getEnforced()));
    response.getFindingsList().stream()
        .map(Finding::getCode)
        .distinct()
        .forEach(code -> findings.add(1, Attributes.of(CODE, code)));
    if (response.getDegraded()) {
      fallbacks.add(1, Attributes.of(REASON, word(response.getDegradedReason())));
    }
    checkTime.record(between(decision.receivedAt(), System.nanoTime()), Attributes.of(RPC, rpc));
    decision.analysis().ifPresent(time -> analysisTime.record(between(time.start(), time.end())));
    for (Pass pass : decision.passes()) {
      Attributes model = Attributes.of(MODEL, pass.model());
      queueTime.record(between(pass.queuedAt(), pass.startedAt()), model);
      modelTime.record(between(pass.startedAt(), pass.endedAt()), model);
      batchSize.record(pass.batchSize(), model);
    }
  }

  void failed(String rpc, Throwable failure) {
    errors.add(1, Attributes.of(RPC, rpc, STATUS, Errors.code(failure).name()));
  }

  static String word(Verdict verdict) {
    return Ascii.toLowerCase(verdict.name().replace("VERDICT_", ""));
  }

  static String word(DegradedReason reason) {
    return Ascii.toLowerCase(reason.name().replace("DEGRADED_REASON_", ""));
  }

  private static double between(long start, long end) {
    return (end - start) / 1e9;
  }

  private LongCounter counter(String name, String description) {
    return meter.counterBuilder(name).setDescription(description).build();
  }

  private DoubleHistogram seconds(String name, String description) {
    return meter
        .histogramBuilder(name)
        .setDescription(description)
        .setUnit("s")
        .setExplicitBucketBoundariesAdvice(SECONDS)
        .build();
  }

  private void flag(String name, String description, BooleanSupplier state) {
    var unused =
        meter
            .gaugeBuilder(name)
            .setDescription(description)
            .ofLongs()
            .buildWithCallback(out -> out.record(state.getAsBoolean() ? 1 : 0));
  }
}
