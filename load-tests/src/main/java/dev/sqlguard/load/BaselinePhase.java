package dev.sqlguard.load;

import static dev.sqlguard.load.Options.CORES;
import static dev.sqlguard.load.report.TextReport.number;

import ai.djl.engine.Engine;
import ai.djl.pytorch.jni.JniUtils;
import com.google.common.math.Quantiles;
import com.google.common.math.Stats;
import dev.sqlguard.inference.BarePasses;
import dev.sqlguard.load.drive.Clock;
import dev.sqlguard.load.report.Results;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.List;

/** Times bare passes of an encoder of the size that model guards use. */
final class BaselinePhase {
  private static final int BATCH_ROWS = 4;

  private final BaselineEncoder encoder;
  private final double seconds;

  /** One thread's passes: the median of their seconds, and their mean processor seconds. */
  private record Timing(double median, double cpu, int passes) {}

  private BaselinePhase(BaselineEncoder encoder, double seconds) {
    this.encoder = encoder;
    this.seconds = seconds;
  }

  static void run(Bench bench) throws InterruptedException {
    BarePasses.configureEngine();
    Results results = bench.results();
    String torch = Engine.getEngine("PyTorch").getVersion();
    results.setting().put("DJL", Engine.getDjlVersion() + ", PyTorch " + torch);
    try (BaselineEncoder encoder = new BaselineEncoder()) {
      new BaselinePhase(encoder, 0.4 * bench.options().seconds()).run(results);
    } finally {
      JniUtils.setNumThreads(1);
    }
  }

  private void run(Results results) throws InterruptedException {
    Timing alone = time(1, 1, 1).get(0);
    results.put(
        Results.BASELINE_PASS,
        1000 * alone.median(),
        "ms",
        "median of "
            + alone.passes()
            + "; "
            + number(1000 * alone.cpu())
            + " ms of processor time");
    double sideBySide = perSecond(CORES, 1, 1);
    double batched = perSecond(CORES, 1, BATCH_ROWS);
    double threaded = perSecond(1, CORES, 1);
    results.put(
        Results.BASELINE,
        Stats.of(sideBySide, batched, threaded).max(),
        "passes/s",
        "side by side %s, and in batches of %d %s; threads within one %s"
            .formatted(number(sideBySide), BATCH_ROWS, number(batched), number(threaded)));
  }

  private double perSecond(int workers, int threadsEach, int rows) throws InterruptedException {
    return time(workers, threadsEach, rows).stream().mapToDouble(it -> rows / it.median()).sum();
  }

  private List<Timing> time(int workers, int threadsEach, int rows) throws InterruptedException {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    return Threads.each(
        workers,
        () -> {
          // OpenMP and MKL keep this setting for each calling thread.
          JniUtils.setNumThreads(threadsEach);
          encoder.pass(1);
          List<Double> times = new ArrayList<>();
          long cpu = threads.getCurrentThreadCpuTime();
          long start = Clock.SYSTEM.now();
          do {
            long before = Clock.SYSTEM.now();
            encoder.pass(rows);
            times.add(Clock.SYSTEM.secondsSince(before));
          } while (Clock.SYSTEM.secondsSince(start) < seconds);
          double cpuSeconds = (threads.getCurrentThreadCpuTime() - cpu) / 1e9;
          return new Timing(
              Quantiles.median().compute(times), cpuSeconds / times.size(), times.size());
        });
  }
}
