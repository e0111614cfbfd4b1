package dev.sqlguard.service.cli;

import com.google.common.base.Throwables;
import dev.sqlguard.service.guard.Guard;
import dev.sqlguard.v1.CheckError;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.CheckResult;
import io.grpc.Status;
import java.time.Duration;
import java.util.Iterator;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Checks a stream of requests of any length, and gives the outcomes in order. */
public abstract class Checker implements AutoCloseable {
  /** Takes the outcomes, on the thread that called {@link #checkAll}. */
  public interface Sink {
    void accept(Entry entry, CheckResult result);
  }

  private record Pending(Entry entry, CompletableFuture<CheckResult> result) {}

  Checker() {}

  /** Starts one check. The future does not fail. */
  abstract CompletableFuture<CheckResult> submit(CheckRequest request);

  @Override
  public abstract void close();

  /** Checks one request. No answer within {@code limit} is an error, like any other failure. */
  public final CheckResult check(CheckRequest request, Duration limit) {
    CheckError late =
        CheckError.newBuilder()
            .setId(request.getId())
            .setCode(Status.Code.DEADLINE_EXCEEDED.value())
            .setMessage("no answer within " + limit.toSeconds() + " s")
            .build();
    return submit(request)
        .completeOnTimeout(
            CheckResult.newBuilder().setError(late).build(),
            limit.toMillis(),
            TimeUnit.MILLISECONDS)
        .join();
  }

  /** Reads ahead by a fixed window, on another thread, so that no answer waits for more input. */
  public final void checkAll(Iterator<Entry> entries, Sink sink) throws InterruptedException {
    BlockingQueue<Optional<Pending>> window = new LinkedBlockingQueue<>();
    Semaphore room = new Semaphore(2 * Guard.BULK_WINDOW);
    FutureTask<Boolean> reading = new FutureTask<>(() -> feed(entries, room, window));
    Thread reader = new Thread(reading, "reader");
    reader.setDaemon(true);
    reader.start();
    try {
      long answered = 0;
      for (Optional<Pending> next = window.take(); next.isPresent(); next = window.take()) {
        sink.accept(next.get().entry(), next.get().result().get());
        // Requests that start together reach the model together, and share its passes.
        if (++answered % Guard.BULK_WINDOW == 0) {
          room.release(Guard.BULK_WINDOW);
        }
      }
      reading.get();
    } catch (ExecutionException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      Throwables.throwIfUnchecked(cause);
      throw new IllegalStateException(cause);
    } finally {
      reading.cancel(true);
    }
  }

  private boolean feed(
      Iterator<Entry> entries, Semaphore room, BlockingQueue<Optional<Pending>> window)
      throws InterruptedException {
    try {
      while (entries.hasNext()) {
        room.acquire();
        Entry entry = entries.next();
        window.add(Optional.of(new Pending(entry, start(entry))));
      }
      return true;
    } finally {
      window.add(Optional.empty());
    }
  }

  private CompletableFuture<CheckResult> start(Entry entry) {
    return entry instanceof Entry.Broken broken
        ? CompletableFuture.completedFuture(
            CheckResult.newBuilder().setError(broken.error()).build())
        : submit(((Entry.Request) entry).request());
  }
}
