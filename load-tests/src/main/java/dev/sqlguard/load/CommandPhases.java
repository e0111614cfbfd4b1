package dev.sqlguard.load;

import com.google.common.math.Quantiles;
import dev.sqlguard.load.drive.Clock;
import dev.sqlguard.load.drive.Tally;
import dev.sqlguard.load.report.Results;
import dev.sqlguard.load.report.TextReport;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The phases that time {@code sqlguard check} with its models. */
final class CommandPhases {
  private static final List<String> ONE_CASE =
      List.of(
          "--sql=SELECT status, count(*) FROM orders GROUP BY status",
          "--intent=How many orders are in each status?",
          "--env=production");

  private CommandPhases() {}

  static void file(Bench bench) throws IOException, InterruptedException {
    Options options = bench.options();
    Results results = bench.results();
    // Fewer where the server has shown that they would take too long.
    double affordable = results.throughput(Results.BATCH).orElse(1e9) * 3 * options.seconds();
    int warmUp = (int) Math.ceil(Math.min(options.count(500), affordable));
    CheckedFile checked =
        CheckedFile.run(bench, options.modelArgs(), warmUp, bench.compared(), bench.others()::next);
    results.runs().put(Results.FILE_STEADY, checked.steady());
    results.runs().put(Results.FILE_WHOLE, checked.whole());
    if (checked.steady().answers().whole() == 0) {
      throw new IOException("check got no answer from a model; see " + bench.log());
    }
  }

  static void startUp(Bench bench) throws IOException, InterruptedException {
    Options options = bench.options();
    int runs = options.quick ? 1 : 3;
    List<Double> times = new ArrayList<>();
    Tally tally = new Tally();
    for (int i = 0; i < runs; i++) {
      long start = Clock.SYSTEM.now();
      try (Child child =
          bench.start(
              options.sqlguard("check", "--json"),
              ONE_CASE,
              options.modelArgs(),
              options.checkArgs)) {
        String line = child.line();
        child.awaitExit();
        times.add(Clock.SYSTEM.secondsSince(start));
        CheckedFile.count(line, tally);
      }
    }
    if (tally.answers().whole() < runs) {
      throw new IOException("check got no answer from a model; see " + bench.log());
    }
    String note = "median of " + times.stream().map(TextReport::number).toList();
    bench.results().put(Results.ONE_CASE, Quantiles.median().compute(times), "s", note);
  }
}
