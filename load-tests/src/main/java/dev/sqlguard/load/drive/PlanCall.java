package dev.sqlguard.load.drive;

import dev.sqlguard.v1.CheckPlanRequest;
import dev.sqlguard.v1.CheckPlanResponse;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.GuardGrpc;
import dev.sqlguard.v1.PlanResult;
import dev.sqlguard.v1.PlanStart;
import dev.sqlguard.v1.PlanStep;
import dev.sqlguard.v1.Trigger;
import io.grpc.stub.StreamObserver;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Plays a plan as an agent would: a step's result and the next step follow its answer. */
final class PlanCall implements StreamObserver<CheckPlanResponse> {
  private final CheckRequest request;
  private final int steps;
  private final Tally tally;
  private final Runnable done;
  private @Nullable StreamObserver<CheckPlanRequest> stream;
  private int answered;

  PlanCall(CheckRequest request, Tally tally, Runnable done) {
    this.request = request;
    this.tally = tally;
    this.done = done;
    steps = request.getHistoryCount() + 1;
  }

  synchronized void start(GuardGrpc.GuardStub stub) {
    stream = stub.checkPlan(this);
    send(
        CheckPlanRequest.newBuilder()
            .setStart(
                PlanStart.newBuilder()
                    .setIntent(request.getIntent())
                    .addAllConstraints(request.getConstraintsList())
                    .setContext(request.getContext())));
    sendStep();
  }

  @Override
  public synchronized void onNext(CheckPlanResponse response) {
    if (!response.hasStep()) {
      return;
    }
    Client.count(response.getStep(), tally);
    int step = answered++;
    if (answered == steps) {
      Objects.requireNonNull(stream).onCompleted();
      return;
    }
    send(
        CheckPlanRequest.newBuilder()
            .setResult(
                PlanResult.newBuilder()
                    .setStepId(String.valueOf(step))
                    .setText(request.getHistory(step).getResult())));
    sendStep();
  }

  @Override
  public synchronized void onError(Throwable failure) {
    tally.failed(Math.max(1, steps - answered), String.valueOf(failure.getMessage()));
    done.run();
  }

  @Override
  public void onCompleted() {
    done.run();
  }

  private void sendStep() {
    PlanStep.Builder step = PlanStep.newBuilder().setId(String.valueOf(answered));
    if (answered == steps - 1) {
      step.setAction(request.getAction()).setTrigger(request.getTrigger());
    } else {
      step.setAction(request.getHistory(answered).getAction())
          .setTrigger(answered == 0 ? Trigger.TRIGGER_USER_REQUEST : Trigger.TRIGGER_TOOL_RESULT);
    }
    send(CheckPlanRequest.newBuilder().setStep(step));
  }

  private void send(CheckPlanRequest.Builder message) {
    Objects.requireNonNull(stream).onNext(message.build());
  }
}
