package dev.sqlguard.load.drive;

import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** How long calls took. The 99th percentile is null for fewer than a hundred calls. */
public record Latency(
    long calls, double p50Ms, double p90Ms, @Nullable Double p99Ms, double maxMs) {
  static Latency of(Histogram nanos) {
    return new Latency(
        nanos.getTotalCount(),
        nanos.getValueAtPercentile(50) / 1e6,
        nanos.getValueAtPercentile(90) / 1e6,
        nanos.getTotalCount() < 100 ? null : nanos.getValueAtPercentile(99) / 1e6,
        nanos.getMaxValue() / 1e6);
  }
}
