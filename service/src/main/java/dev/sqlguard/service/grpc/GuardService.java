package dev.sqlguard.service.grpc;

import com.google.protobuf.Message;
import dev.sqlguard.service.access.Identity;
import dev.sqlguard.service.guard.Caller;
import dev.sqlguard.service.guard.Completions;
import dev.sqlguard.service.guard.Cutoff;
import dev.sqlguard.service.guard.Guard;
import dev.sqlguard.service.guard.Timer;
import dev.sqlguard.v1.CheckBatchRequest;
import dev.sqlguard.v1.CheckBatchResponse;
import dev.sqlguard.v1.CheckPlanRequest;
import dev.sqlguard.v1.CheckPlanResponse;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.CheckResponse;
import dev.sqlguard.v1.GuardGrpc;
import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The three RPCs. Each kind has its own room, so that none can crowd out another. */
final class GuardService extends GuardGrpc.GuardImplBase {
  // Parsed and analysed, a request takes several times its size on the wire.
  private static final long ROOM_BYTES =
      Math.max(GuardServer.MESSAGE_BYTES, Runtime.getRuntime().maxMemory() / 32);
  private static final Duration TIME_TO_ANSWER = Duration.ofMillis(50);
  private static final Duration TIME_TO_ANSWER_BATCH = Duration.ofMillis(250);

  private final Guard guard;
  private final Timer timer;
  private final Duration planIdleLimit;
  private final Room checks = new Room("checks", 4096, ROOM_BYTES);
  private final Room batches = new Room("batches", 128, ROOM_BYTES);
  private final Room plans = new Room("plans", 4096, ROOM_BYTES);

  GuardService(Guard guard, Timer timer, Duration planIdleLimit) {
    this.guard = guard;
    this.timer = timer;
    this.planIdleLimit = planIdleLimit;
  }

  @Override
  public void check(CheckRequest request, StreamObserver<CheckResponse> out) {
    Cutoff answerBy = answerBy(Context.current().getDeadline(), TIME_TO_ANSWER);
    answer(request, out, checks, () -> guard.check(caller("Check"), request, answerBy));
  }

  @Override
  public void checkBatch(CheckBatchRequest request, StreamObserver<CheckBatchResponse> out) {
    Cutoff answerBy = answerBy(Context.current().getDeadline(), TIME_TO_ANSWER_BATCH);
    answer(
        request,
        out,
        batches,
        () -> Batch.check(guard, caller("CheckBatch"), request.getRequestsList(), answerBy));
  }

  @Override
  public StreamObserver<CheckPlanRequest> checkPlan(StreamObserver<CheckPlanResponse> out) {
    Deadline deadline = Context.current().getDeadline();
    PlanStream stream =
        new PlanStream(
            guard,
            caller("CheckPlan"),
            (ServerCallStreamObserver<CheckPlanResponse>) out,
            () -> answerBy(deadline, TIME_TO_ANSWER),
            timer,
            planIdleLimit);
    stream.open(plans);
    return stream;
  }

  int callsUnderWay() {
    return checks.calls() + batches.calls() + plans.calls();
  }

  private static Caller caller(String rpc) {
    return new Caller(
        rpc, UUID.randomUUID().toString(), Identity.current(), GuardServer.OBSERVER.get());
  }

  private static <T> void answer(
      Message request, StreamObserver<T> out, Room room, Supplier<CompletableFuture<T>> work) {
    CompletableFuture<T> reply = new CompletableFuture<>();
    ((ServerCallStreamObserver<T>) out).setOnCancelHandler(() -> reply.cancel(false));
    Completions.when(
        reply,
        response -> {
          out.onNext(response);
          out.onCompleted();
        },
        failure -> {
          if (!reply.isCancelled()) {
            out.onError(Errors.status(failure));
          }
        });
    try {
      Completions.whenDone(reply, room.enter(request.getSerializedSize())::leave);
      CompletableFuture<T> started = work.get();
      Completions.cancelWith(reply, started);
      Completions.when(started, reply::complete, reply::completeExceptionally);
    } catch (RuntimeException e) {
      reply.completeExceptionally(e);
    }
  }

  private static Cutoff answerBy(@Nullable Deadline deadline, Duration reserve) {
    return deadline == null
        ? Cutoff.never()
        : Cutoff.after(Duration.ofNanos(deadline.timeRemaining(TimeUnit.NANOSECONDS)))
            .reserving(reserve);
  }
}
