package dev.sqlguard.load;

import com.google.common.base.Throwables;
import dev.sqlguard.load.drive.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Runs work side by side in this process. */
final class Threads {
  private Threads() {}

  /** Runs {@code work} once on each of {@code count} new threads. */
  static <T> List<T> each(int count, Callable<T> work) throws InterruptedException {
    ExecutorService pool = Executors.newFixedThreadPool(count);
    try {
      List<T> results = new ArrayList<>();
      for (Future<T> result : pool.invokeAll(Collections.nCopies(count, work))) {
        results.add(result.get());
      }
      return results;
    } catch (ExecutionException e) {
      throw new IllegalStateException(Throwables.getRootCause(e).toString(), e);
    } finally {
      pool.shutdownNow();
    }
  }

  /** Shares the items among {@code count} threads, and returns the seconds that they took. */
  static <T> double share(int count, List<T> items, Consumer<T> work) throws InterruptedException {
    AtomicInteger next = new AtomicInteger();
    long start = Clock.SYSTEM.now();
    each(
        count,
        Executors.callable(
            () -> {
              for (int i = next.getAndIncrement(); i < items.size(); i = next.getAndIncrement()) {
                work.accept(items.get(i));
              }
            }));
    return Clock.SYSTEM.secondsSince(start);
  }
}
