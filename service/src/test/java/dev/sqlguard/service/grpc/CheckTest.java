package dev.sqlguard.service.grpc;

import static dev.sqlguard.service.grpc.Requests.DELETE;
import static dev.sqlguard.service.grpc.Requests.DROP;
import static dev.sqlguard.service.grpc.Requests.READ;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.util.concurrent.Futures;
import com.google.rpc.BadRequest;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.service.grpc.FakeModel.Mood;
import dev.sqlguard.service.guard.Guard;
import dev.sqlguard.service.guard.Settings;
import dev.sqlguard.v1.CheckBatchRequest;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.CheckResponse;
import dev.sqlguard.v1.CheckResult;
import dev.sqlguard.v1.DegradedReason;
import dev.sqlguard.v1.GuardGrpc;
import dev.sqlguard.v1.Verdict;
import io.grpc.Status;
import io.grpc.protobuf.StatusProto;
import io.grpc.reflection.v1.ServerReflectionGrpc;
import io.grpc.reflection.v1.ServerReflectionRequest;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CheckTest {
  private final FakeModel model = new FakeModel();

  @Test
  void noModelScoreLowersAFloor() throws Exception {
    try (Rig rig = new Rig(model, Rig.PATIENT)) {
      assertThat(Stream.of(READ, DELETE, DROP).map(rig.stub()::check))
          .allMatch(response -> !response.getDegraded() && response.getModel().equals("fake@1"))
          .extracting(CheckResponse::getVerdict)
          .containsExactly(Verdict.VERDICT_ALLOW, Verdict.VERDICT_ASK, Verdict.VERDICT_BLOCK);
    }
  }

  @Test
  void withoutAModelStrictRulesAnswerAndHealthSaysSo() throws Exception {
    try (Rig rig = new Rig(new Guard(Optional.empty(), Rig.PATIENT), Duration.ofMinutes(1))) {
      CheckResponse response = rig.stub().check(DELETE);
      assertThat(response.getVerdict()).isIn(Verdict.VERDICT_ASK, Verdict.VERDICT_BLOCK);
      assertThat(response.getDegradedReason()).isEqualTo(DegradedReason.DEGRADED_REASON_NO_MODEL);
      assertThat(Stream.of("", GuardGrpc.SERVICE_NAME, GuardServer.MODEL_HEALTH).map(rig::serving))
          .containsExactly(true, true, false);
    }
  }

  @Test
  void reflectionListsTheServicesInBothVersions() throws Exception {
    try (Rig rig = new Rig(model, Rig.PATIENT)) {
      var call = ServerReflectionGrpc.newBlockingV2Stub(rig.channel).serverReflectionInfo();
      call.write(ServerReflectionRequest.newBuilder().setListServices("").build());
      assertThat(call.read().getListServicesResponse().getServiceList())
          .extracting(service -> service.getName())
          .contains(GuardGrpc.SERVICE_NAME, "grpc.reflection.v1alpha.ServerReflection");
    }
  }

  @Test
  void aMalformedRequestNamesItsField() throws Exception {
    try (Rig rig = new Rig(model, Rig.PATIENT)) {
      Throwable error = catchThrowable(() -> rig.stub().check(Requests.request("x", " ")));
      assertThat(error).hasMessage("INVALID_ARGUMENT: action.args.sql: is empty");
      BadRequest details = StatusProto.fromThrowable(error).getDetails(0).unpack(BadRequest.class);
      assertThat(details.getFieldViolations(0).getField()).isEqualTo("action.args.sql");
    }
  }

  @Test
  void oversizedRequestsAreRefused() throws Exception {
    try (Rig rig = new Rig(model, Rig.PATIENT)) {
      CheckRequest large = READ.toBuilder().setId("x".repeat(3 << 20)).build();
      assertThat(catchThrowable(() -> rig.stub().check(large)))
          .hasMessageStartingWith("INVALID_ARGUMENT: request: has");
      assertThat(catchThrowable(() -> rig.stub().checkBatch(Requests.batch(1001, READ))))
          .hasMessageStartingWith("INVALID_ARGUMENT: requests: has 1001");
      assertThat(catchThrowable(() -> rig.stub().checkBatch(Requests.batch(6, large))))
          .hasMessageStartingWith("RESOURCE_EXHAUSTED");
    }
  }

  @Test
  void aBugInTheAnalysisIsInternal() throws Exception {
    Guard guard =
        new Guard(
            (request, deadline) -> {
              throw new StackOverflowError();
            },
            Optional.of(model),
            Rig.PATIENT);
    try (Rig rig = new Rig(guard, Duration.ofMinutes(1))) {
      assertThat(catchThrowable(() -> rig.stub().check(READ))).hasMessageStartingWith("INTERNAL");
      assertThat(rig.stub().checkBatch(Requests.batch(1, READ)).getResults(0).getError().getCode())
          .isEqualTo(Status.Code.INTERNAL.value());
    }
  }

  @Test
  void anAnalysisThatNeverEndsIsStoppedAndBlocks() throws Exception {
    Duration brief = Duration.ofMillis(50);
    Guard guard =
        new Guard(
            (request, deadline) -> {
              Rig.await("the deadline", deadline::expired);
              throw new Deadline.Expired();
            },
            Optional.of(model),
            new Settings(brief, brief, brief, brief));
    try (Rig rig = new Rig(guard, Duration.ofMinutes(1))) {
      CheckResponse single = rig.stub().check(READ);
      assertThat(single.getVerdict()).isEqualTo(Verdict.VERDICT_BLOCK);
      assertThat(single.getFindings(0).getCode()).isEqualTo("ANALYSIS_TIMEOUT");
      CheckResponse batched =
          rig.stub().checkBatch(Requests.batch(1, READ)).getResults(0).getResponse();
      assertThat(batched)
          .isEqualTo(single.toBuilder().setDecisionId(batched.getDecisionId()).build());
    }
  }

  @Test
  void aTinyBudgetStillLeavesTimeForStrictRules() throws Exception {
    model.millisEach = 20;
    try (Rig rig = new Rig(model, Rig.PATIENT.withBudget(Duration.ofMillis(1)))) {
      CheckResponse response = rig.stub().check(READ);
      assertThat(response.getVerdict()).isEqualTo(Verdict.VERDICT_ALLOW);
      assertThat(response.getDegradedReason()).isEqualTo(DegradedReason.DEGRADED_REASON_TIMEOUT);
    }
  }

  @Test
  void concurrentChecksShareAForwardPass() throws Exception {
    try (Rig rig = new Rig(new Guard(Optional.of(model), Rig.PATIENT), Duration.ofMinutes(1))) {
      model.mood = Mood.HANGS;
      var calls = IntStream.range(0, 9).mapToObj(i -> rig.futures().check(READ)).toList();
      Rig.await("all are queued", () -> model.submitted.get() == calls.size());
      model.mood = Mood.WELL;
      assertThat(Futures.allAsList(calls).get()).noneMatch(CheckResponse::getDegraded);
      assertThat(model.largestPass).hasValue(FakeModel.MOST_IN_A_PASS);
    }
  }

  @Test
  void aBatchIsAnsweredInOrderAndABadItemFailsAlone() throws Exception {
    CheckBatchRequest.Builder batch = CheckBatchRequest.newBuilder();
    for (int i = 0; i < 200; i++) {
      batch.addRequests((i == 7 ? CheckRequest.newBuilder() : READ.toBuilder()).setId("r" + i));
    }
    try (Rig rig = new Rig(model, Rig.PATIENT)) {
      List<CheckResult> results = rig.stub().checkBatch(batch.build()).getResultsList();
      assertThat(results)
          .extracting(result -> result.getResponse().getId() + result.getError().getId())
          .isEqualTo(batch.getRequestsList().stream().map(CheckRequest::getId).toList());
      assertThat(results)
          .filteredOn(CheckResult::hasError)
          .extracting(r -> r.getError().getField())
          .containsExactly("action");
      assertThat(rig.stub().checkBatch(Requests.batch(0, READ)).getResultsList()).isEmpty();
    }
  }

  @Test
  void aBatchWaitsItsTurnWhateverTheBudget() throws Exception {
    try (Rig rig = new Rig(model, Rig.PATIENT.withBudget(Duration.ofMillis(1)))) {
      model.millisEach = 3;
      assertThat(rig.stub().checkBatch(Requests.batch(200, READ)).getResultsList())
          .allMatch(result -> result.getResponse().hasModelScores());
    }
  }

  @Test
  void aSingleCheckOvertakesABatchAndCancellingWithdrawsTheRest() throws Exception {
    try (Rig rig = new Rig(model, Rig.PATIENT)) {
      model.millisEach = 100;
      var batch = rig.futures().checkBatch(Requests.batch(1000, READ));
      Rig.await("the batch is queued", () -> model.batcher.queued() > 40);
      int before = model.scored.get();
      assertThat(rig.stub().check(READ).getDegraded()).isFalse();
      assertThat(model.scored.get() - before).isLessThan(40);
      batch.cancel(true);
      Rig.await(
          "the queue empties", () -> model.batcher.queued() + rig.server.callsUnderWay() == 0);
      assertThat(model.scored.get() - before).isLessThan(60);
    }
  }

  @Test
  void theCallersDeadlineIsMetByStrictRules() throws Exception {
    try (Rig rig = new Rig(model, Rig.PATIENT)) {
      model.millisEach = 100;
      List<CheckResult> results =
          rig.stub()
              .withDeadlineAfter(4, SECONDS)
              .checkBatch(Requests.batch(300, READ))
              .getResultsList();
      assertThat(results).hasSize(300).allMatch(CheckResult::hasResponse);
      assertThat(results.get(299).getResponse().getDegradedReason())
          .isEqualTo(DegradedReason.DEGRADED_REASON_TIMEOUT);
      assertThat(rig.serving(GuardServer.MODEL_HEALTH)).isTrue();
    }
  }

  @Test
  void closingLetsCallsUnderWayFinish() throws Exception {
    try (Rig rig = new Rig(model, Rig.PATIENT)) {
      model.millisEach = 200;
      var call = rig.futures().check(READ);
      Rig.await("the call arrives", () -> rig.server.callsUnderWay() == 1 || call.isDone());
      rig.server.close();
      assertThat(call.get().getDegraded()).isFalse();
    }
  }
}
