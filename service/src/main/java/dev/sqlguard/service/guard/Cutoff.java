package dev.sqlguard.service.guard;

import java.time.Duration;

/** A moment on the monotonic clock by which something must be done. */
public record Cutoff(long nanoTime) {
  // Far enough to mean never, and near enough that sums do not overflow.
  private static final Duration FAR = Duration.ofDays(3650);

  public static Cutoff never() {
    return after(FAR);
  }

  public static Cutoff after(Duration time) {
    return new Cutoff(System.nanoTime() + (time.compareTo(FAR) < 0 ? time : FAR).toNanos());
  }

  /** The time left; negative once it has passed. */
  public Duration left() {
    return Duration.ofNanos(nanoTime - System.nanoTime());
  }

  boolean isNever() {
    return nanoTime - System.nanoTime() > FAR.toNanos() / 2;
  }

  boolean passed() {
    return nanoTime - System.nanoTime() <= 0;
  }

  Cutoff orSooner(Cutoff other) {
    return nanoTime - other.nanoTime <= 0 ? this : other;
  }

  /** This moment, brought forward by {@code reserve} but by no more than half the time left. */
  public Cutoff reserving(Duration reserve) {
    return new Cutoff(nanoTime - Math.max(0, Math.min(reserve.toNanos(), left().toNanos() / 2)));
  }
}
