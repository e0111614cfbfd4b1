package dev.sqlguard.service.grpc;

import com.google.common.util.concurrent.MoreExecutors;
import dev.sqlguard.features.request.InvalidRequestException;
import dev.sqlguard.service.guard.Caller;
import dev.sqlguard.service.guard.Completions;
import dev.sqlguard.service.guard.Cutoff;
import dev.sqlguard.service.guard.Guard;
import dev.sqlguard.service.guard.Timer;
import dev.sqlguard.service.rules.Verdicts;
import dev.sqlguard.v1.CheckPlanRequest;
import dev.sqlguard.v1.CheckPlanResponse;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.CheckResponse;
import dev.sqlguard.v1.PlanSummary;
import dev.sqlguard.v1.Verdict;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One CheckPlan call.
 *
 * <p>The next message is asked for only when the last has been dealt with and the transport can
 * take another response. A caller who does not read therefore stalls its own stream, and nothing
 * piles up here. Events come from gRPC, the guard and the timer; all run one at a time.
 */
final class PlanStream implements StreamObserver<CheckPlanRequest> {
  private final Guard guard;
  private final Caller caller;
  private final ServerCallStreamObserver<CheckPlanResponse> out;
  private final Supplier<Cutoff> answerBy;
  private final Timer timer;
  private final Duration idleLimit;
  private final Executor inTurn = MoreExecutors.newSequentialExecutor(Runnable::run);

  private Room.@Nullable Seat seat;
  private @Nullable Plan plan;
  private @Nullable Future<?> checking;
  private @Nullable Future<?> idle;
  private Verdict strictest = Verdict.VERDICT_ALLOW;
  private boolean asked;
  private boolean allSent;
  private boolean ended;

  PlanStream(
      Guard guard,
      Caller caller,
      ServerCallStreamObserver<CheckPlanResponse> out,
      Supplier<Cutoff> answerBy,
      Timer timer,
      Duration idleLimit) {
    this.guard = guard;
    this.caller = caller;
    this.out = out;
    this.answerBy = answerBy;
    this.timer = timer;
    this.idleLimit = idleLimit;
  }

  void open(Room room) {
    out.disableAutoRequest();
    out.setOnReadyHandler(() -> handle(() -> {}));
    out.setOnCancelHandler(() -> handle(this::end));
    handle(
        () -> {
          seat = room.enter(0);
          restartIdleClock();
        });
  }

  @Override
  public void onNext(CheckPlanRequest message) {
    handle(() -> receive(message));
  }

  @Override
  public void onCompleted() {
    handle(() -> allSent = true);
  }

  @Override
  public void onError(Throwable cause) {
    handle(this::end);
  }

  private void handle(Runnable event) {
    inTurn.execute(
        () -> {
          try {
            if (!ended) {
              event.run();
              advance();
            }
          } catch (RuntimeException e) {
            fail(e);
          }
        });
  }

  private void receive(CheckPlanRequest message) {
    asked = false;
    restartIdleClock();
    if (seat != null) {
      seat.grow(message.getSerializedSize());
    }
    switch (message.getEventCase()) {
      case START -> {
        if (plan != null) {
          throw new InvalidRequestException("start", "must be sent only once");
        }
        plan = new Plan(message.getStart());
      }
      case STEP -> check(started().add(message.getStep()));
      case RESULT -> started().add(message.getResult());
      case EVENT_NOT_SET ->
          throw new InvalidRequestException("event", "must be one of start, step and result");
    }
  }

  private Plan started() {
    if (plan == null) {
      throw new InvalidRequestException("start", "must be the first message");
    }
    return plan;
  }

  private void check(CheckRequest request) {
    CompletableFuture<CheckResponse> check = guard.check(caller, request, answerBy.get());
    checking = check;
    Completions.when(
        check,
        response -> handle(() -> answer(response)),
        failure ->
            handle(
                () ->
                    fail(
                        failure instanceof InvalidRequestException invalid
                            ? Plan.located(invalid)
                            : failure)));
  }

  private void answer(CheckResponse response) {
    checking = null;
    strictest = Verdicts.strictest(strictest, response.getVerdict());
    out.onNext(CheckPlanResponse.newBuilder().setStep(response).build());
  }

  private void advance() {
    if (ended || checking != null) {
      return;
    }
    if (allSent) {
      var unused = started();
      end();
      out.onNext(
          CheckPlanResponse.newBuilder()
              .setSummary(
                  PlanSummary.newBuilder().setVerdict(strictest).setEnforced(guard.enforced()))
              .build());
      out.onCompleted();
    } else if (!asked && out.isReady()) {
      asked = true;
      out.request(1);
    }
  }

  private void restartIdleClock() {
    cancel(idle);
    idle = timer.after(idleLimit, () -> handle(this::expire));
  }

  private void expire() {
    fail(
        Status.DEADLINE_EXCEEDED
            .withDescription("the plan was idle for " + idleLimit.toSeconds() + " seconds")
            .asRuntimeException());
  }

  private void fail(Throwable failure) {
    end();
    out.onError(Errors.status(failure));
  }

  private void end() {
    ended = true;
    plan = null;
    cancel(checking);
    cancel(idle);
    if (seat != null) {
      seat.leave();
    }
  }

  private static void cancel(@Nullable Future<?> work) {
    if (work != null) {
      work.cancel(false);
    }
  }
}
