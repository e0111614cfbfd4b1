package dev.sqlguard.load.drive;

import com.google.common.collect.Sets;
import com.google.common.net.HostAndPort;
import dev.sqlguard.v1.CheckBatchRequest;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.CheckResponse;
import dev.sqlguard.v1.CheckResult;
import dev.sqlguard.v1.GuardGrpc;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Makes calls to one server, over one connection. Send them from one thread. */
public final class Client implements AutoCloseable {
  private static final int DEADLINE_SECONDS = 60;

  private final ManagedChannel channel;
  private final Set<CheckRequest> sent = Sets.newIdentityHashSet();

  public Client(HostAndPort address) {
    channel =
        Grpc.newChannelBuilderForAddress(
                address.getHost(), address.getPort(), InsecureChannelCredentials.create())
            // An answer only bumps counters, which is not worth a second thread's wake-up.
            .directExecutor()
            .disableRetry()
            .build();
  }

  public Call check(CheckRequest request) {
    return (tally, done) -> {
      note(request, 1, tally);
      stub().check(request, new Reply<>(1, tally, done, response -> count(response, tally)));
    };
  }

  public Call batch(List<CheckRequest> requests) {
    CheckBatchRequest batch = CheckBatchRequest.newBuilder().addAllRequests(requests).build();
    return (tally, done) -> {
      requests.forEach(request -> note(request, 1, tally));
      stub()
          .checkBatch(
              batch,
              new Reply<>(
                  requests.size(),
                  tally,
                  done,
                  response -> response.getResultsList().forEach(result -> count(result, tally))));
    };
  }

  /** The request's earlier steps and then its action, as one plan. */
  public Call plan(CheckRequest request) {
    return (tally, done) -> {
      note(request, request.getHistoryCount() + 1, tally);
      new PlanCall(request, tally, done).start(stub());
    };
  }

  private GuardGrpc.GuardStub stub() {
    return GuardGrpc.newStub(channel).withDeadlineAfter(DEADLINE_SECONDS, TimeUnit.SECONDS);
  }

  private void note(CheckRequest request, int checks, Tally tally) {
    if (!sent.add(request)) {
      tally.reused(checks);
    }
  }

  static void count(CheckResponse response, Tally tally) {
    tally.answered(response.getDegraded(), response.getModel());
  }

  private static void count(CheckResult result, Tally tally) {
    if (result.hasResponse()) {
      count(result.getResponse(), tally);
    } else {
      tally.failed(1, result.getError().getMessage());
    }
  }

  @Override
  public void close() {
    channel.shutdownNow();
  }

  private record Reply<T>(int checks, Tally tally, Runnable done, Consumer<T> counter)
      implements StreamObserver<T> {
    @Override
    public void onNext(T response) {
      counter.accept(response);
    }

    @Override
    public void onError(Throwable failure) {
      tally.failed(checks, String.valueOf(failure.getMessage()));
      done.run();
    }

    @Override
    public void onCompleted() {
      done.run();
    }
  }
}
