package dev.sqlguard.service.cli;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.FutureCallback;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.MoreExecutors;
import dev.sqlguard.service.guard.Guard;
import dev.sqlguard.v1.CheckBatchRequest;
import dev.sqlguard.v1.CheckBatchResponse;
import dev.sqlguard.v1.CheckError;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.CheckResult;
import dev.sqlguard.v1.GuardGrpc;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Status;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Checks through a server. Whatever has been read while earlier calls ran goes in one batch. */
final class RemoteChecker extends Checker {
  private static final int MOST_CALLS = 3;
  private static final int BATCH_REQUESTS = Math.min(256, Guard.BULK_WINDOW);
  private static final int BATCH_BYTES = 1024 * 1024;
  private static final int CALL_MINUTES = 5;
  private static final Map<String, ?> RETRIES =
      Map.of(
          "methodConfig",
          List.of(
              Map.of(
                  "name",
                  List.of(Map.of("service", GuardGrpc.SERVICE_NAME)),
                  "retryPolicy",
                  Map.of(
                      "maxAttempts",
                      4.0,
                      "initialBackoff",
                      "0.2s",
                      "maxBackoff",
                      "2s",
                      "backoffMultiplier",
                      2.0,
                      "retryableStatusCodes",
                      List.of("UNAVAILABLE", "RESOURCE_EXHAUSTED")))));

  private record Item(CheckRequest request, CompletableFuture<CheckResult> result) {}

  private final String target;
  private final ManagedChannel channel;
  private final Executor inTurn = MoreExecutors.newSequentialExecutor(Runnable::run);
  private final Queue<Item> waiting = new ArrayDeque<>();
  private int calls;

  RemoteChecker(String target, ManagedChannelBuilder<?> builder) {
    this.target = target;
    channel =
        builder
            .defaultLoadBalancingPolicy("round_robin")
            .defaultServiceConfig(RETRIES)
            .keepAliveTime(30, TimeUnit.SECONDS)
            .maxInboundMessageSize(64 * 1024 * 1024)
            .build();
  }

  @Override
  CompletableFuture<CheckResult> submit(CheckRequest request) {
    Item item = new Item(request, new CompletableFuture<>());
    inTurn.execute(
        () -> {
          waiting.add(item);
          send();
        });
    return item.result();
  }

  private void send() {
    while (calls < MOST_CALLS && !waiting.isEmpty()) {
      List<Item> batch = new ArrayList<>();
      int bytes = 0;
      while (!waiting.isEmpty() && batch.size() < BATCH_REQUESTS && bytes < BATCH_BYTES) {
        Item item = waiting.remove();
        batch.add(item);
        bytes += item.request().getSerializedSize();
      }
      calls++;
      Futures.addCallback(
          GuardGrpc.newFutureStub(channel)
              .withDeadlineAfter(CALL_MINUTES, TimeUnit.MINUTES)
              .checkBatch(
                  CheckBatchRequest.newBuilder()
                      .addAllRequests(batch.stream().map(Item::request).toList())
                      .build()),
          new Call(batch),
          inTurn);
    }
  }

  @Override
  public void close() {
    channel.shutdownNow();
  }

  private final class Call implements FutureCallback<CheckBatchResponse> {
    private final List<Item> batch;

    Call(List<Item> batch) {
      this.batch = batch;
    }

    @Override
    public void onSuccess(@Nullable CheckBatchResponse response) {
      if (response == null || response.getResultsCount() != batch.size()) {
        onFailure(Status.INTERNAL.withDescription("wrong number of results").asException());
        return;
      }
      for (int i = 0; i < batch.size(); i++) {
        batch.get(i).result().complete(response.getResults(i));
      }
      finish();
    }

    @Override
    public void onFailure(Throwable failure) {
      Status status = Status.fromThrowable(failure);
      // Without a cause, the failure's own message would repeat the status code.
      String why =
          status.getCause() == null
              ? status.getDescription()
              : Throwables.getRootCause(failure).getMessage();
      CheckError.Builder error =
          CheckError.newBuilder()
              .setCode(status.getCode().value())
              .setMessage(
                  "no answer from %s (%s)%s"
                      .formatted(target, status.getCode(), why == null ? "" : ": " + why));
      for (Item item : batch) {
        error.setId(item.request().getId());
        item.result().complete(CheckResult.newBuilder().setError(error).build());
      }
      finish();
    }

    private void finish() {
      calls--;
      send();
    }
  }
}
