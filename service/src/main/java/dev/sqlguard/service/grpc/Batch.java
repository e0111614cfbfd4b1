package dev.sqlguard.service.grpc;

import com.google.common.util.concurrent.MoreExecutors;
import dev.sqlguard.features.request.InvalidRequestException;
import dev.sqlguard.service.guard.Caller;
import dev.sqlguard.service.guard.Completions;
import dev.sqlguard.service.guard.Cutoff;
import dev.sqlguard.service.guard.Guard;
import dev.sqlguard.v1.CheckBatchResponse;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.CheckResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Feeds one batch to the guard a window at a time, so that concurrent batches take turns. */
final class Batch {
  static final int MOST_REQUESTS = 1000;
  private static final Duration ANALYSIS_PER_ITEM = Duration.ofMillis(5);

  private final Guard guard;
  private final Caller caller;
  private final List<CheckRequest> requests;
  private final Cutoff modelBy;
  private final Cutoff answerBy;
  private final List<CompletableFuture<CheckResult>> started = new ArrayList<>();
  private final CompletableFuture<CheckBatchResponse> response = new CompletableFuture<>();
  // Guards the state, and keeps items that finish at once from recursing.
  private final Executor inTurn = MoreExecutors.newSequentialExecutor(Runnable::run);
  private int finished;

  private Batch(Guard guard, Caller caller, List<CheckRequest> requests, Cutoff answerBy) {
    this.guard = guard;
    this.caller = caller;
    this.requests = requests;
    this.answerBy = answerBy;
    // Leaves time to answer, by strict rules, whatever the model has not reached.
    modelBy = answerBy.reserving(ANALYSIS_PER_ITEM.multipliedBy(requests.size()));
  }

  static CompletableFuture<CheckBatchResponse> check(
      Guard guard, Caller caller, List<CheckRequest> requests, Cutoff answerBy) {
    if (requests.size() > MOST_REQUESTS) {
      throw new InvalidRequestException(
          "requests", "has " + requests.size() + " items; the limit is " + MOST_REQUESTS);
    }
    Batch batch = new Batch(guard, caller, requests, answerBy);
    Completions.whenDone(batch.response, () -> batch.inTurn.execute(batch::withdraw));
    batch.inTurn.execute(batch::advance);
    return batch.response;
  }

  private void advance() {
    if (response.isDone()) {
      return;
    }
    if (finished == requests.size()) {
      response.complete(
          CheckBatchResponse.newBuilder()
              .addAllResults(started.stream().map(CompletableFuture::join).toList())
              .build());
    }
    // Items that start together reach the model together, and share its passes.
    if (started.size() - finished > Guard.BULK_WINDOW / 2) {
      return;
    }
    while (started.size() < Math.min(requests.size(), finished + Guard.BULK_WINDOW)) {
      CheckRequest request = requests.get(started.size());
      CompletableFuture<CheckResult> item =
          Errors.result(request.getId(), guard.checkInBulk(caller, request, modelBy, answerBy));
      started.add(item);
      Completions.whenDone(item, () -> inTurn.execute(this::itemDone));
    }
  }

  private void itemDone() {
    finished++;
    advance();
  }

  private void withdraw() {
    started.forEach(item -> item.cancel(false));
  }
}
