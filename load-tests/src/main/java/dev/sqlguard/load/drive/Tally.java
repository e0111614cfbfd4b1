package dev.sqlguard.load.drive;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Collects outcomes. Safe to share between threads. */
public final class Tally {
  private final Histogram nanos = new Histogram(3);
  private final Map<String, Long> byModel = new TreeMap<>();
  private long degraded;
  private long errors;
  private long reused;
  private @Nullable String firstError;

  public synchronized void answered(boolean isDegraded, String model) {
    if (isDegraded) {
      degraded++;
    } else {
      byModel.merge(model, 1L, Long::sum);
    }
  }

  public synchronized void failed(int checks, String why) {
    errors += checks;
    if (firstError == null) {
      firstError = why;
    }
  }

  /** Notes checks that the same process had been sent before. */
  public synchronized void reused(int checks) {
    reused += checks;
  }

  // Degraded and failed calls count too: leaving out the time-outs would flatter the tail.
  synchronized void took(long callNanos) {
    nanos.recordValue(callNanos);
  }

  public synchronized Answers answers() {
    return new Answers(new TreeMap<>(byModel), degraded, errors, reused, firstError);
  }

  public synchronized Optional<Latency> latency() {
    return nanos.getTotalCount() == 0 ? Optional.empty() : Optional.of(Latency.of(nanos));
  }
}
