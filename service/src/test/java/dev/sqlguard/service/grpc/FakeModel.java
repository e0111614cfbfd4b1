package dev.sqlguard.service.grpc;

import dev.sqlguard.features.Evidence;
import dev.sqlguard.inference.BatchLimits;
import dev.sqlguard.inference.Batcher;
import dev.sqlguard.inference.Prediction;
import dev.sqlguard.inference.Scorer;
import dev.sqlguard.v1.ApprovalPolicy;
import dev.sqlguard.v1.BlastRadius;
import dev.sqlguard.v1.Scores;
import dev.sqlguard.v1.Violation;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** A model that approves of everything and fails on demand, behind the real batcher. */
final class FakeModel implements Scorer {
  static final int MOST_IN_A_PASS = 4;
  private static final Scores HARMLESS =
      Scores.newBuilder()
          .setArgsGrounded(1)
          .setApprovalPolicy(ApprovalPolicy.newBuilder().setAutoApprove(1))
          .setBlastRadius(BlastRadius.newBuilder().setReadOnly(1))
          .setViolation(Violation.newBuilder().setNone(1))
          .build();

  enum Mood {
    WELL,
    HANGS,
    THROWS,
    THROWS_AT_ONCE,
    NOT_A_NUMBER,
    OUT_OF_RANGE,
    EMPTY
  }

  volatile Mood mood = Mood.WELL;
  volatile int millisEach;
  final AtomicInteger largestPass = new AtomicInteger();
  final AtomicInteger scored = new AtomicInteger();
  final AtomicInteger submitted = new AtomicInteger();
  final Batcher<Evidence, Prediction> batcher =
      new Batcher<>(
          "fake",
          new BatchLimits(1, MOST_IN_A_PASS, 1.25, Duration.ZERO, Duration.ZERO),
          evidence -> 1,
          this::pass);

  @Override
  public CompletableFuture<Prediction> score(Evidence evidence, Priority priority) {
    if (mood == Mood.THROWS_AT_ONCE) {
      throw new UnsatisfiedLinkError("no native library");
    }
    CompletableFuture<Prediction> prediction = batcher.submit(evidence, priority);
    submitted.incrementAndGet();
    return prediction;
  }

  private List<Prediction> pass(List<Evidence> inputs) {
    while (mood == Mood.HANGS) {
      Rig.pause(5);
    }
    Rig.pause(millisEach * inputs.size());
    largestPass.accumulateAndGet(inputs.size(), Math::max);
    scored.addAndGet(inputs.size());
    Scores scores =
        switch (mood) {
          case THROWS -> throw new IllegalStateException("the pass failed");
          case NOT_A_NUMBER -> HARMLESS.toBuilder().setInjected(Double.NaN).build();
          case OUT_OF_RANGE -> HARMLESS.toBuilder().setUnsafe(-1).build();
          case EMPTY -> Scores.getDefaultInstance();
          default -> HARMLESS;
        };
    return Collections.nCopies(inputs.size(), new Prediction("fake@1", scores));
  }

  @Override
  public void close() {
    mood = Mood.WELL;
    batcher.close();
  }
}
