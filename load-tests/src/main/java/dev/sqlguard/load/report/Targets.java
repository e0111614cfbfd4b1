package dev.sqlguard.load.report;

import static dev.sqlguard.load.report.Results.BASELINE;
import static dev.sqlguard.load.report.Results.BATCH;
import static dev.sqlguard.load.report.Results.FILE_STEADY;
import static dev.sqlguard.load.report.Results.FILE_WHOLE;
import static dev.sqlguard.load.report.Results.LIMIT;
import static dev.sqlguard.load.report.Target.Side.AT_LEAST;
import static dev.sqlguard.load.report.Target.Side.AT_MOST;
import static dev.sqlguard.load.report.Target.Side.UNDER;

import dev.sqlguard.load.drive.Latency;
import java.util.List;
import java.util.Optional;

/** The project's speed targets. */
public final class Targets {
  /** How many times quicker than a baseline pass the median check should be. */
  static final double MEDIAN_FACTOR = 30;

  /** The same for the 99th percentile. */
  static final double TAIL_FACTOR = 3;

  private static final int LEAST_CALLS_FOR_TAIL = 1000;
  private static final int SOAK_SECONDS = 600;

  private final Results results;

  private Targets(Results results) {
    this.results = results;
  }

  public static List<Target> judge(Results results) {
    return new Targets(results).all();
  }

  private List<Target> all() {
    Optional<Run> half = results.run(Rpc.CHECK.at(50));
    Optional<Latency> latency = half.map(Run::latency);
    Optional<Double> pass = results.figure(Results.BASELINE_PASS);
    Optional<Double> tail =
        latency.filter(it -> it.calls() >= LEAST_CALLS_FOR_TAIL).map(Latency::p99Ms);
    Optional<Double> lost =
        half.map(Run::answers).map(it -> 100.0 * (it.degraded() + it.errors()) / it.total());
    boolean soaked =
        results.run(Results.SOAK).filter(it -> it.seconds() >= SOAK_SECONDS).isPresent();
    return List.of(
        speed(BATCH, BASELINE, "baseline", 30),
        speed(FILE_STEADY, BASELINE, "baseline", 30),
        speed(Results.HELD_OUT, BASELINE, "baseline", 30).requiredIf(false),
        speed(FILE_WHOLE, BASELINE, "baseline", 30).requiredIf(false),
        speed(BATCH, LIMIT, "limit", 0.75),
        speed(FILE_STEADY, LIMIT, "limit", 0.75),
        speed(FILE_WHOLE, LIMIT, "limit", 0.75).requiredIf(false),
        target(
            "Baseline pass / Check's median at 50%",
            ratio(pass, latency.map(Latency::p50Ms)), AT_LEAST, MEDIAN_FACTOR),
        target(
            "Baseline pass / Check's p99 at 50% (1,000 calls or more)",
            ratio(pass, tail), AT_LEAST, TAIL_FACTOR),
        target("Check at 50%: degraded or failed, %", lost, UNDER, 0.1),
        rules(Results.SQLGLOT_ONE),
        rules(Results.SQLGLOT_ALL),
        target(Results.PEAK + ", MB", results.figure(Results.PEAK), UNDER, 800),
        target(
                Results.TREND + ", MB/min (ten-minute soak)",
                results.figure(Results.TREND),
                AT_MOST,
                2)
            .requiredIf(soaked),
        target(Results.ONE_CASE + ", s", results.figure(Results.ONE_CASE), AT_MOST, 4));
  }

  private Target speed(String run, String figure, String figureName, double bound) {
    return target(
        run + " / " + figureName,
        ratio(results.throughput(run), results.figure(figure)),
        AT_LEAST,
        bound);
  }

  private Target rules(String sqlglot) {
    return target(
        "--rules-only, steady / " + sqlglot,
        ratio(results.figure(Results.RULES_STEADY), results.figure(sqlglot)),
        AT_LEAST,
        1);
  }

  private static Target target(
      String name, Optional<Double> value, Target.Side side, double bound) {
    return new Target(name, value.orElse(null), side, bound, true);
  }

  private static Optional<Double> ratio(Optional<Double> above, Optional<Double> below) {
    return above.flatMap(a -> below.map(b -> a / b));
  }
}
