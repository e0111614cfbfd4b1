package dev.sqlguard.inference;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sqlguard.inference.Scorer.Priority;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/**
 * Runs queued inputs through a forward pass, several at a time.
 *
 * <p>A free worker takes the oldest input and whatever else is queued and of about the same length.
 * Unless its limits give it time to fill a batch, single checks share one only under load. Bulk
 * inputs gather while they keep coming, since the cores are then busy making them. Single checks go
 * first, and a batch's size is capped so that one never waits long behind bulk work; bulk work gets
 * every few turns, so it always advances. Callers bound the queue.
 */
public final class Batcher<I, O> implements AutoCloseable {
  private static final int SINGLE_TURNS = 4;
  private static final int MOST_PASSED_OVER = 64;
  // Enough that most inputs find others of their own length.
  private static final int GATHERED_BATCHES = 4;

  private final String name;
  private final Function<List<I>, List<O>> pass;
  private final ToIntFunction<I> length;
  private final BatchLimits limits;
  private final List<Thread> workers = new ArrayList<>();
  private final Set<Job> singles = new LinkedHashSet<>();
  private final Set<Job> bulk = new LinkedHashSet<>();
  private final CompletableFuture<Void> warm;
  private long lastBulkAt = System.nanoTime();
  private int singleTurns;
  private boolean closed;

  private final class Job {
    final I input;
    final int tokens;
    final Consumer<Pass> timing;
    final long queuedAt = System.nanoTime();
    final CompletableFuture<O> result = new CompletableFuture<>();

    Job(I input, Consumer<Pass> timing) {
      this.timing = timing;
      this.input = input;
      this.tokens = length.applyAsInt(input);
    }
  }

  /**
   * Starts the workers.
   *
   * @param pass gives one output for each input, in order
   */
  public Batcher(
      String name, BatchLimits limits, ToIntFunction<I> length, Function<List<I>, List<O>> pass) {
    this(name, limits, length, pass, () -> {});
  }

  /** As above, and each worker runs {@code warmUp} on its own thread before it takes an input. */
  Batcher(
      String name,
      BatchLimits limits,
      ToIntFunction<I> length,
      Function<List<I>, List<O>> pass,
      Runnable warmUp) {
    this.name = name;
    this.pass = pass;
    this.length = length;
    this.limits = limits;
    List<CompletableFuture<Void>> warmUps = new ArrayList<>();
    for (int i = 0; i < limits.threads(); i++) {
      CompletableFuture<Void> warmed = new CompletableFuture<>();
      warmUps.add(warmed);
      Thread worker = new Thread(() -> work(warmUp, warmed), name + "-" + i);
      worker.setDaemon(true);
      workers.add(worker);
    }
    warm = CompletableFuture.allOf(warmUps.toArray(CompletableFuture<?>[]::new));
    workers.forEach(Thread::start);
  }

  /** Waits until every worker has ended its warm-up, and throws if one of them failed. */
  void awaitWarm() {
    warm.join();
  }

  /** Queues an input. Cancelling the future takes it out of the queue. */
  public CompletableFuture<O> submit(I input, Priority priority) {
    return submit(input, priority, timing -> {});
  }

  /** As above, and tells {@code timing} of the input's pass just before the future succeeds. */
  public CompletableFuture<O> submit(I input, Priority priority, Consumer<Pass> timing) {
    Job job = new Job(input, timing);
    Set<Job> queue = priority == Priority.SINGLE ? singles : bulk;
    synchronized (this) {
      if (closed) {
        return CompletableFuture.failedFuture(new IllegalStateException("the model is closed"));
      }
      queue.add(job);
      if (priority == Priority.BULK) {
        lastBulkAt = job.queuedAt;
      }
      notifyAll();
    }
    var unused = job.result.whenComplete((output, failure) -> withdraw(queue, job));
    return job.result;
  }

  /** How many inputs are waiting for a worker. */
  public synchronized int queued() {
    return singles.size() + bulk.size();
  }

  private synchronized void withdraw(Set<Job> queue, Job job) {
    queue.remove(job);
  }

  private void work(Runnable warmUp, CompletableFuture<Void> warmed) {
    try {
      warmUp.run();
      warmed.complete(null);
    } catch (RuntimeException | Error e) {
      warmed.completeExceptionally(e);
    }
    try {
      for (List<Job> batch = take(); !batch.isEmpty(); batch = take()) {
        run(batch);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run(List<Job> batch) {
    try {
      long startedAt = System.nanoTime();
      List<O> outputs = pass.apply(batch.stream().map(job -> job.input).toList());
      long endedAt = System.nanoTime();
      for (int i = 0; i < batch.size(); i++) {
        Job job = batch.get(i);
        job.timing.accept(new Pass(name, job.queuedAt, startedAt, endedAt, batch.size()));
        job.result.complete(outputs.get(i));
      }
    } catch (RuntimeException | Error e) {
      // The worker must outlive a failed pass, or the model could never recover.
      batch.forEach(job -> job.result.completeExceptionally(e));
    }
  }

  /** The next batch; empty once closed. */
  private synchronized List<Job> take() throws InterruptedException {
    for (long left = untilDue(); !closed && left > 0; left = untilDue()) {
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    List<Job> batch = new ArrayList<>();
    if (closed) {
      return batch;
    }
    boolean bulkTurn = singles.isEmpty() || (!bulk.isEmpty() && singleTurns >= SINGLE_TURNS);
    singleTurns = bulkTurn || bulk.isEmpty() ? 0 : singleTurns + 1;
    Iterator<Job> waiting = (bulkTurn ? bulk : singles).iterator();
    int longest = 0;
    int real = 0;
    for (int seen = 0; seen - batch.size() < MOST_PASSED_OVER && waiting.hasNext(); seen++) {
      Job job = waiting.next();
      int padded = Math.max(longest, job.tokens) * (batch.size() + 1);
      if (batch.isEmpty()
          || padded <= Math.min(limits.tokens(), limits.padding() * (real + job.tokens))) {
        waiting.remove();
        batch.add(job);
        longest = Math.max(longest, job.tokens);
        real += job.tokens;
      }
      if (longest * (batch.size() + 1) > limits.tokens()) {
        break;
      }
    }
    return batch;
  }

  /** Nanoseconds until a batch is due. */
  private long untilDue() {
    long now = System.nanoTime();
    long forBulk = untilFilled(bulk, now);
    if (!holds(bulk, GATHERED_BATCHES * limits.tokens())) {
      forBulk = Math.max(forBulk, lastBulkAt - now + limits.bulkLull().toNanos());
    }
    return Math.min(untilFilled(singles, now), forBulk);
  }

  /** Nanoseconds until a batch is full, or its oldest input has waited enough. */
  private long untilFilled(Set<Job> queue, long now) {
    if (queue.isEmpty()) {
      return Long.MAX_VALUE;
    }
    long left = queue.iterator().next().queuedAt - now + limits.fillWait().toNanos();
    return left <= 0 || holds(queue, limits.tokens()) ? 0 : left;
  }

  private boolean holds(Set<Job> queue, int tokens) {
    int missing = tokens;
    for (Iterator<Job> jobs = queue.iterator(); missing > 0 && jobs.hasNext(); ) {
      missing -= jobs.next().tokens;
    }
    return missing <= 0;
  }

  /** Fails what is queued, and waits a moment for the passes under way. */
  @Override
  public void close() {
    List<Job> abandoned = new ArrayList<>();
    synchronized (this) {
      closed = true;
      abandoned.addAll(singles);
      abandoned.addAll(bulk);
      notifyAll();
    }
    IllegalStateException cause = new IllegalStateException("the model is closed");
    abandoned.forEach(job -> job.result.completeExceptionally(cause));
    workers.forEach(worker -> Uninterruptibles.joinUninterruptibly(worker, Duration.ofSeconds(2)));
  }

  /** Whether every worker has ended, so that what the pass uses can be freed. */
  boolean stopped() {
    return workers.stream().noneMatch(Thread::isAlive);
  }
}
