package dev.sqlguard.load;

import com.google.common.base.CharMatcher;
import com.google.common.math.PairedStatsAccumulator;
import dev.sqlguard.load.report.Results;
import dev.sqlguard.load.report.TextReport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** A process's resident memory as Linux counts it, in millions of bytes. */
record Memory(Path status) {
  private static final int LEAST_SAMPLES = 4;

  static Optional<Memory> of(ProcessHandle process) {
    Path status = Path.of("/proc", String.valueOf(process.pid()), "status");
    return Files.exists(status) ? Optional.of(new Memory(status)) : Optional.empty();
  }

  double peakMb() {
    return megabytes("VmHWM");
  }

  Watch watch() {
    return new Watch(this);
  }

  /** The least-squares slope of the second half of samples that are a second apart. */
  static double trendPerMinute(List<Double> samples) {
    PairedStatsAccumulator points = new PairedStatsAccumulator();
    for (int second = samples.size() / 2; second < samples.size(); second++) {
      points.add(second / 60.0, samples.get(second));
    }
    return points.leastSquaresFit().slope();
  }

  private double megabytes(String field) {
    String kibibytes =
        Machine.field(status, field)
            .orElseThrow(() -> new IllegalStateException(status + " gives no " + field));
    return Long.parseLong(CharMatcher.inRange('0', '9').retainFrom(kibibytes)) * 1024 / 1e6;
  }

  /** Takes a sample every second. */
  static final class Watch {
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final List<Double> samples = new CopyOnWriteArrayList<>();

    private Watch(Memory memory) {
      // Sampling fails only when the server has died, and the soak's errors tell of that.
      var unused =
          timer.scheduleAtFixedRate(
              () -> samples.add(memory.megabytes("VmRSS")), 0, 1, TimeUnit.SECONDS);
    }

    void finish(Results results) {
      timer.shutdown();
      List<Double> taken = List.copyOf(samples);
      results.residentMb().addAll(taken);
      if (taken.size() >= LEAST_SAMPLES) {
        String note =
            "over the soak's second half; %s MB at the start, %s at the end, %s at most"
                .formatted(
                    TextReport.number(taken.get(0)),
                    TextReport.number(taken.get(taken.size() - 1)),
                    TextReport.number(Collections.max(taken)));
        results.put(Results.TREND, trendPerMinute(taken), "MB/min", note);
      }
    }
  }
}
