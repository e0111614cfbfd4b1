package dev.sqlguard.service.grpc;

import static dev.sqlguard.service.grpc.Requests.DELETE;
import static dev.sqlguard.service.grpc.Requests.DROP;
import static dev.sqlguard.service.grpc.Requests.READ;
import static dev.sqlguard.v1.DegradedReason.DEGRADED_REASON_BREAKER_OPEN;
import static dev.sqlguard.v1.DegradedReason.DEGRADED_REASON_OVERLOADED;
import static dev.sqlguard.v1.DegradedReason.DEGRADED_REASON_TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import com.google.common.util.concurrent.RateLimiter;
import dev.sqlguard.features.Analyzer;
import dev.sqlguard.features.request.CallReader;
import dev.sqlguard.service.grpc.FakeModel.Mood;
import dev.sqlguard.service.guard.Cutoff;
import dev.sqlguard.service.guard.Guard;
import dev.sqlguard.service.guard.OverloadedException;
import dev.sqlguard.service.guard.Settings;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.CheckResponse;
import dev.sqlguard.v1.DegradedReason;
import dev.sqlguard.v1.GuardGrpc;
import dev.sqlguard.v1.Verdict;
import io.grpc.Context;
import io.grpc.StatusException;
import io.grpc.stub.BlockingClientCall;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Faults of the model and of load, over real sockets. */
class FaultTest {
  private static final Settings BRISK =
      new Settings(
          Duration.ofMillis(300),
          Duration.ofSeconds(60),
          Duration.ofSeconds(3),
          Duration.ofMillis(500));

  private final FakeModel model = new FakeModel();

  @ParameterizedTest
  @CsvSource({
    "HANGS, DEGRADED_REASON_TIMEOUT",
    "THROWS, DEGRADED_REASON_MODEL_ERROR",
    "THROWS_AT_ONCE, DEGRADED_REASON_MODEL_ERROR",
    "NOT_A_NUMBER, DEGRADED_REASON_MODEL_ERROR",
    "OUT_OF_RANGE, DEGRADED_REASON_MODEL_ERROR",
    "EMPTY, DEGRADED_REASON_MODEL_ERROR",
  })
  void aBrokenModelLowersNoFloorAndRecoversWithoutTraffic(Mood fault, DegradedReason first)
      throws Exception {
    try (Rig rig = new Rig(model, BRISK)) {
      model.mood = fault;
      List<CheckResponse> answers = new ArrayList<>();
      Rig.await(
          "the breaker opens",
          () -> {
            answers.add(rig.stub().check(DELETE));
            return answers.get(answers.size() - 1).getDegradedReason()
                == DEGRADED_REASON_BREAKER_OPEN;
          });
      assertThat(answers)
          .allMatch(answer -> answer.getDegraded() && !answer.hasModelScores())
          .allMatch(answer -> answer.getFloor() == Verdict.VERDICT_ASK)
          .noneMatch(answer -> answer.getVerdict() == Verdict.VERDICT_ALLOW)
          .anyMatch(answer -> answer.getDegradedReason() == first);
      assertThat(rig.stub().check(DROP).getVerdict()).isEqualTo(Verdict.VERDICT_BLOCK);
      assertThat(rig.stub().check(READ).getVerdict()).isEqualTo(Verdict.VERDICT_ALLOW);
      assertThat(rig.serving("")).isTrue();
      assertThat(rig.serving(GuardServer.MODEL_HEALTH)).isFalse();

      model.mood = Mood.WELL;
      Rig.await("the breaker closes", () -> rig.serving(GuardServer.MODEL_HEALTH));
      Rig.await("the model answers", () -> !rig.stub().check(READ).getDegraded());
    }
  }

  @Test
  void aBatchEndsThoughTheModelHangs() throws Exception {
    try (Rig rig = new Rig(model, BRISK)) {
      model.mood = Mood.HANGS;
      assertThat(
              rig.stub()
                  .checkBatch(Requests.batch(Math.min(1000, 3 * Guard.BULK_WINDOW), DELETE))
                  .getResultsList())
          .extracting(result -> result.getResponse().getDegradedReason())
          .isSubsetOf(DEGRADED_REASON_TIMEOUT, DEGRADED_REASON_BREAKER_OPEN);
    }
  }

  @Test
  void shortDeadlinesDoNotOpenTheBreaker() throws Exception {
    try (Rig rig = new Rig(model, Rig.PATIENT)) {
      List<Boolean> health = new CopyOnWriteArrayList<>();
      rig.guard.watchModel(health::add);
      model.millisEach = 100;
      for (int i = 0; i < 25; i++) {
        assertThat(rig.guard.check(READ, Cutoff.after(Duration.ofMillis(30))).get().getDegraded())
            .isTrue();
      }
      assertThat(rig.stub().check(READ).getDegraded()).isFalse();
      assertThat(health).containsExactly(true);
    }
  }

  @Test
  void atFiveTimesItsLoadTheModelKeepsAnsweringWhatItCan() throws Exception {
    try (Rig rig = new Rig(model, Rig.PATIENT.withBudget(Duration.ofSeconds(1)))) {
      List<Boolean> health = new CopyOnWriteArrayList<>();
      rig.guard.watchModel(health::add);
      model.millisEach = 40;
      RateLimiter pace = RateLimiter.create(5 * 1000.0 / model.millisEach);
      List<ListenableFuture<CheckResponse>> calls = new ArrayList<>();
      for (int i = 0; i < 750; i++) {
        pace.acquire();
        calls.add(rig.futures().check(DELETE));
      }
      List<CheckResponse> answers = Futures.allAsList(calls).get();
      assertThat(answers)
          .allMatch(answer -> answer.getFloor() == Verdict.VERDICT_ASK)
          .noneMatch(answer -> answer.getVerdict() == Verdict.VERDICT_ALLOW)
          .anyMatch(answer -> answer.getDegradedReason() == DEGRADED_REASON_OVERLOADED);
      // It has room for a fifth. A queue that only timed out would by now give none.
      assertThat(answers.subList(375, 750))
          .filteredOn(CheckResponse::hasModelScores)
          .hasSizeGreaterThan(25);
      assertThat(health).containsExactly(true);
      assertThat(model.batcher.queued()).isLessThanOrEqualTo(1);
    }
  }

  @Test
  void whenAnalysisFallsBehindNewChecksAreRefused() throws Exception {
    Semaphore turns = new Semaphore(0);
    Analyzer analyzer = new Analyzer(CallReader.DEFAULT);
    try (Guard guard =
        new Guard(
            (request, deadline) -> {
              turns.acquireUninterruptibly();
              return analyzer.analyze(request, deadline);
            },
            Optional.empty(),
            Rig.PATIENT)) {
      int count = 8 * Runtime.getRuntime().availableProcessors() + 1;
      var queued =
          IntStream.range(0, count).mapToObj(i -> guard.check(READ, Cutoff.never())).toList();
      Rig.pause(200);
      assertThatThrownBy(guard.check(READ, Cutoff.after(Duration.ofMillis(300)))::join)
          .hasCauseInstanceOf(OverloadedException.class);
      turns.release(count);
      assertThat(queued).allMatch(check -> check.join().getVerdict() == Verdict.VERDICT_ALLOW);
    }
  }

  @Test
  void memoryStaysFlatThroughRepeatedFaults() throws Exception {
    try (Rig rig = new Rig(model, BRISK)) {
      goThroughFaults(rig);
      long before = heapInUse();
      goThroughFaults(rig);
      goThroughFaults(rig);
      // Each kind of call carried 20 MB under each fault.
      assertThat(heapInUse() - before).isLessThan(8 << 20);
    }
  }

  private void goThroughFaults(Rig rig) throws Exception {
    CheckRequest heavy = DELETE.toBuilder().setId("x".repeat(500_000)).build();
    for (Mood mood : List.of(Mood.HANGS, Mood.THROWS, Mood.NOT_A_NUMBER, Mood.WELL)) {
      model.mood = mood;
      List<BlockingClientCall<?, ?>> plans = new ArrayList<>();
      try (Context.CancellableContext vanishing = Context.current().withCancellation()) {
        for (int i = 0; i < 20; i++) {
          var plan = vanishing.call(() -> GuardGrpc.newBlockingV2Stub(rig.channel).checkPlan());
          plan.write(Requests.START);
          plan.write(Requests.step(heavy.getId(), heavy.getAction()));
          plans.add(plan);
        }
        for (int i = 0; i < 4; i++) {
          var unused = vanishing.call(() -> rig.futures().checkBatch(Requests.batch(5, heavy)));
        }
        var calls = IntStream.range(0, 20).mapToObj(i -> rig.futures().check(heavy)).toList();
        assertThat(Futures.allAsList(calls).get())
            .noneMatch(answer -> answer.getVerdict() == Verdict.VERDICT_ALLOW);
      }
      plans.forEach(FaultTest::readToItsEnd);
      model.mood = Mood.WELL;
      Rig.await("the breaker closes", () -> rig.serving(GuardServer.MODEL_HEALTH));
    }
    Rig.await("all calls end", () -> rig.server.callsUnderWay() + model.batcher.queued() == 0);
  }

  // The client shares the server's heap, and keeps a cancelled call until it is read.
  private static void readToItsEnd(BlockingClientCall<?, ?> plan) {
    assertThatThrownBy(
            () -> {
              while (plan.hasNext()) {
                plan.read();
              }
            })
        .isInstanceOf(StatusException.class);
  }

  // The least over a second, since threads hold a call's messages for a moment after it ends.
  private static long heapInUse() {
    long least = Long.MAX_VALUE;
    for (int i = 0; i < 5; i++) {
      Rig.pause(200);
      ManagementFactory.getMemoryMXBean().gc();
      least = Math.min(least, ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
    }
    return least;
  }
}
