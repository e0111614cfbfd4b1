package dev.sqlguard.service.guard;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;

/**
 * Ends bulk work when the model has stopped. Only the oldest item is on the clock, and only since
 * it became the oldest, so no length of queue can make an item late.
 */
final class StallWatch {
  private final Timer timer;
  private final Duration stall;
  private final Runnable onStall;
  private final Set<CompletableFuture<?>> line = new LinkedHashSet<>();
  private Cutoff oldestDue = Cutoff.never();
  private boolean armed;

  StallWatch(Timer timer, Duration stall, Runnable onStall) {
    this.timer = timer;
    this.stall = stall;
    this.onStall = onStall;
  }

  void watch(CompletableFuture<?> item) {
    synchronized (this) {
      if (line.isEmpty()) {
        oldestDue = Cutoff.after(stall);
      }
      line.add(item);
      if (!armed) {
        arm();
      }
    }
    Completions.whenDone(item, () -> remove(item));
  }

  private synchronized void remove(CompletableFuture<?> item) {
    if (line.iterator().next().equals(item)) {
      oldestDue = Cutoff.after(stall);
    }
    line.remove(item);
  }

  private synchronized void arm() {
    armed = true;
    var unused = timer.after(oldestDue.left(), this::look);
  }

  private void look() {
    List<CompletableFuture<?>> stalled;
    synchronized (this) {
      armed = false;
      if (line.isEmpty()) {
        return;
      }
      if (!oldestDue.passed()) {
        arm();
        return;
      }
      stalled = List.copyOf(line);
      oldestDue = Cutoff.after(stall);
      arm();
    }
    onStall.run();
    stalled.forEach(item -> item.completeExceptionally(new TimeoutException()));
  }
}
