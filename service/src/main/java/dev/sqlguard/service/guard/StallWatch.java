package dev.sqlguard.service.guard;

import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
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
  private final NavigableMap<Long, CompletableFuture<?>> line = new TreeMap<>();
  private Cutoff oldestDue = Cutoff.never();
  private long tickets;
  private boolean armed;

  StallWatch(Timer timer, Duration stall, Runnable onStall) {
    this.timer = timer;
    this.stall = stall;
    this.onStall = onStall;
  }

  void watch(CompletableFuture<?> item) {
    long ticket;
    synchronized (this) {
      if (line.isEmpty()) {
        oldestDue = Cutoff.after(stall);
      }
      ticket = tickets++;
      line.put(ticket, item);
      if (!armed) {
        arm();
      }
    }
    Completions.whenDone(item, () -> remove(ticket));
  }

  private synchronized void remove(long ticket) {
    if (line.firstKey() == ticket) {
      oldestDue = Cutoff.after(stall);
    }
    line.remove(ticket);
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
      stalled = List.copyOf(line.values());
      oldestDue = Cutoff.after(stall);
      arm();
    }
    onStall.run();
    stalled.forEach(item -> item.completeExceptionally(new TimeoutException()));
  }
}
