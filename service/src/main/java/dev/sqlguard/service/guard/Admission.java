package dev.sqlguard.service.guard;

import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadConfig;
import java.time.Duration;
import java.util.OptionalInt;

/**
 * The bulkhead for single checks. Besides its fixed size, it turns away a check that the queue
 * ahead would make late. Without that, an overloaded model starts each check just before its budget
 * ends, and finishes none.
 */
final class Admission {
  private static final int MOST_WAITING = 512;
  // Rises count for more: in a cascade most answers are quick, and the queue is of the slow ones.
  private static final double RISE = 0.2;
  private static final double FALL = 0.05;

  private final int cores;
  private final Bulkhead bulkhead =
      Bulkhead.of(
          "model",
          BulkheadConfig.custom()
              .maxConcurrentCalls(MOST_WAITING)
              .maxWaitDuration(Duration.ZERO)
              .build());
  private double nanosPerPlace;
  private Cutoff abandonedUntil = Cutoff.after(Duration.ZERO);

  Admission(int cores) {
    this.cores = cores;
  }

  /** The check's place in the queue, to be given to {@link #leave}; empty when turned away. */
  synchronized OptionalInt enter(Duration left) {
    int place = Math.max(cores, waiting() + 1);
    // A free core takes any check, which keeps the pace known. But a pass runs on after its caller
    // has given up, so for a while that core is not free.
    boolean free = place == cores && abandonedUntil.passed();
    boolean late = !free && place * nanosPerPlace > (double) left.toNanos();
    return !late && bulkhead.tryAcquirePermission() ? OptionalInt.of(place) : OptionalInt.empty();
  }

  synchronized void leave(int place, long waitedNanos, boolean answered) {
    bulkhead.onComplete();
    // A wait that was cut short shows only that the model is slower than that, so guess twice.
    double change = (answered ? 1.0 : 2.0) * waitedNanos / place - nanosPerPlace;
    if (answered || change > 0) {
      nanosPerPlace += change * (change > 0 ? RISE : FALL);
    }
    if (!answered) {
      abandonedUntil = Cutoff.after(Duration.ofNanos((long) (cores * nanosPerPlace)));
    }
  }

  /** Forgets the pace of a model that has since recovered. */
  synchronized void reset() {
    nanosPerPlace = 0;
  }

  int waiting() {
    return MOST_WAITING - bulkhead.getMetrics().getAvailableConcurrentCalls();
  }
}
