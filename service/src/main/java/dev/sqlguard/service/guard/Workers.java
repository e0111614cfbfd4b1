package dev.sqlguard.service.guard;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A fixed pool of threads that knows how far behind it is. */
final class Workers {
  // The parser recurses.
  private static final long STACK_BYTES = 16L << 20;

  private final ThreadPoolExecutor pool;

  private record Queued(long since, Runnable work) implements Runnable {
    @Override
    public void run() {
      work.run();
    }
  }

  Workers(String name, int threads, int mostQueued) {
    AtomicInteger count = new AtomicInteger();
    pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(mostQueued),
            work -> {
              Thread thread =
                  new Thread(null, work, name + "-" + count.getAndIncrement(), STACK_BYTES);
              thread.setDaemon(true);
              return thread;
            });
  }

  /** Queues {@code work}, or throws {@link RejectedExecutionException} when full or shut down. */
  void execute(Runnable work) {
    pool.execute(new Queued(System.nanoTime(), work));
  }

  /** How long the head of the queue has waited; empty unless more wait than there are threads. */
  Optional<Duration> longestWait() {
    return pool.getQueue().size() > pool.getCorePoolSize()
            && pool.getQueue().peek() instanceof Queued head
        ? Optional.of(Duration.ofNanos(System.nanoTime() - head.since()))
        : Optional.empty();
  }

  void shutdown() {
    pool.shutdown();
  }
}
