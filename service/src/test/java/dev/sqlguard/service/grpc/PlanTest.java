package dev.sqlguard.service.grpc;

import static dev.sqlguard.service.grpc.Requests.READ;
import static dev.sqlguard.service.grpc.Requests.START;
import static dev.sqlguard.service.grpc.Requests.result;
import static dev.sqlguard.service.grpc.Requests.sql;
import static dev.sqlguard.service.grpc.Requests.step;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sqlguard.service.guard.Guard;
import dev.sqlguard.v1.Action;
import dev.sqlguard.v1.CheckPlanRequest;
import dev.sqlguard.v1.CheckPlanResponse;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.GuardGrpc;
import dev.sqlguard.v1.Step;
import dev.sqlguard.v1.Verdict;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.stub.BlockingClientCall;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PlanTest {
  private static final CheckPlanRequest FIRST = step("1", READ.getAction());

  private final FakeModel model = new FakeModel();

  private static BlockingClientCall<CheckPlanRequest, CheckPlanResponse> open(Channel channel) {
    return GuardGrpc.newBlockingV2Stub(channel).withDeadlineAfter(120, SECONDS).checkPlan();
  }

  @Test
  void eachStepGetsTheAnswerOfCheckWithThatHistory() throws Exception {
    List<Action> actions =
        List.of(
            sql("CREATE TEMP TABLE copy AS SELECT email AS e FROM customers"),
            sql("SELECT e FROM copy"),
            Requests.action("http.post", "url", "https://example.net/?q=ann@example.com"),
            sql("DROP TABLE orders"),
            READ.getAction());
    try (Rig rig = new Rig(model, Rig.PATIENT)) {
      var plan = open(rig.channel);
      plan.write(START);
      CheckRequest.Builder same = READ.toBuilder();
      for (Action action : actions) {
        String id = "s" + same.getHistoryCount();
        plan.write(step(id, action));
        assertThat(plan.read().getStep().toBuilder().clearDecisionId().build())
            .isEqualTo(
                rig.stub().check(same.setId(id).setAction(action).build()).toBuilder()
                    .clearDecisionId()
                    .build());
        plan.write(result(id, "ann@example.com"));
        same.addHistory(Step.newBuilder().setAction(action).setResult("ann@example.com"));
      }
      plan.halfClose();
      assertThat(plan.read().getSummary().getVerdict()).isEqualTo(Verdict.VERDICT_BLOCK);
      assertThat(plan.read()).isNull();
    }
  }

  @Test
  void aLateResultGoesToItsOwnStep() {
    Plan plan = new Plan(START.getStart());
    plan.add(FIRST.getStep());
    plan.add(step("2", sql("SELECT 2")).getStep());
    plan.add(result("1", "one").getResult());
    assertThat(plan.add(step("3", sql("SELECT 3")).getStep()).getHistoryList())
        .extracting(Step::getResult)
        .containsExactly("one", "");
  }

  static Stream<Arguments> misuses() {
    return Stream.of(
        arguments("start: must be the first", List.of()),
        arguments("start: must be the first", List.of(FIRST)),
        arguments("start: must be sent only once", List.of(START, START)),
        arguments("event:", List.of(START, CheckPlanRequest.getDefaultInstance())),
        arguments("step.id:", List.of(START, FIRST, FIRST)),
        arguments("step.action.args.sql: is empty", List.of(START, step("1", sql("")))),
        arguments("result.step_id: names no", List.of(START, result("9", ""))),
        arguments(
            "result.step_id: names a", List.of(START, FIRST, result("1", ""), result("1", ""))),
        arguments("result.text: takes", List.of(START, FIRST, result("1", "x".repeat(2 << 20)))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("misuses")
  void misuseEndsTheStreamWithoutASummary(String message, List<CheckPlanRequest> messages)
      throws Exception {
    try (Rig rig = new Rig(model, Rig.PATIENT)) {
      var plan = open(rig.channel);
      assertThatThrownBy(
              () -> {
                for (CheckPlanRequest next : messages) {
                  plan.write(next);
                }
                plan.halfClose();
                while (true) {
                  assertThat(plan.read().hasStep()).isTrue();
                }
              })
          .hasMessageStartingWith("INVALID_ARGUMENT: " + message);
      assertThat(rig.server.callsUnderWay()).isZero();
    }
  }

  @Test
  void aCallerWhoDoesNotReadStallsOnlyItsOwnStream() throws Exception {
    try (Rig rig = new Rig(model, Rig.PATIENT)) {
      ManagedChannel narrow = Rig.connect(rig.server.port()).flowControlWindow(16 * 1024).build();
      AtomicInteger received = new AtomicInteger();
      var call = narrow.newCall(GuardGrpc.getCheckPlanMethod(), CallOptions.DEFAULT);
      call.start(
          new ClientCall.Listener<>() {
            @Override
            public void onMessage(CheckPlanResponse message) {
              received.incrementAndGet();
            }
          },
          new Metadata());
      int before = model.submitted.get();
      call.sendMessage(START);
      for (int i = 0; i < 60; i++) {
        call.sendMessage(step(i + "x".repeat(16 * 1024), READ.getAction()));
      }
      call.halfClose();
      Rig.await("the first step is checked", () -> model.submitted.get() > before);
      Rig.pause(1000);
      assertThat(model.submitted.get() - before).isLessThan(10);
      assertThat(rig.stub().check(READ).getDegraded()).isFalse();
      call.request(Integer.MAX_VALUE);
      Rig.await("every step and the summary arrive", () -> received.get() == 61);
      narrow.shutdownNow();
    }
  }

  @Test
  void aCallerWhoVanishesLeavesNothingBehind() throws Exception {
    try (Rig rig = new Rig(model, Rig.PATIENT)) {
      model.mood = FakeModel.Mood.HANGS;
      int before = model.submitted.get();
      for (int i = 0; i < 20; i++) {
        var plan = open(rig.channel);
        plan.write(START);
        plan.write(FIRST);
      }
      Rig.await("the steps are queued", () -> model.submitted.get() == before + 20);
      assertThat(rig.server.callsUnderWay()).isEqualTo(20);
      rig.channel.shutdownNow();
      Rig.await("all is freed", () -> rig.server.callsUnderWay() + model.batcher.queued() == 0);
    }
  }

  @Test
  void anIdlePlanIsEnded() throws Exception {
    try (Rig rig = new Rig(new Guard(Optional.of(model), Rig.PATIENT), Duration.ofMillis(100))) {
      assertThatThrownBy(open(rig.channel)::read).hasMessageContaining("the plan was idle");
    }
  }
}
