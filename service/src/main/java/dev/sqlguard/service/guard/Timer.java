package dev.sqlguard.service.guard;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.github.resilience4j.timelimiter.TimeLimiter;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** One thread that ends waits. What it runs must be brief. */
public final class Timer implements AutoCloseable {
  private final ScheduledThreadPoolExecutor scheduler;

  public Timer(String name) {
    scheduler =
        new ScheduledThreadPoolExecutor(
            1,
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat(name).build(),
            new ThreadPoolExecutor.DiscardPolicy());
    // Otherwise each finished check would be held in memory until its time was up.
    scheduler.setRemoveOnCancelPolicy(true);
  }

  /** Fails {@code future} with a {@link TimeoutException} if it is not done by {@code cutoff}. */
  void limit(CompletableFuture<?> future, Cutoff cutoff) {
    if (cutoff.isNever()) {
      return;
    }
    Duration left = Duration.ofMillis(Math.max(1, cutoff.left().toMillis()));
    var unused = TimeLimiter.of(left).executeCompletionStage(scheduler, () -> future);
  }

  public Future<?> after(Duration delay, Runnable action) {
    return scheduler.schedule(action, delay.toNanos(), TimeUnit.NANOSECONDS);
  }

  @Override
  public void close() {
    scheduler.shutdownNow();
  }
}
