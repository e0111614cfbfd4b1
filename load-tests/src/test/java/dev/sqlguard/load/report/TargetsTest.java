package dev.sqlguard.load.report;

import static dev.sqlguard.load.report.Target.Outcome.MET;
import static dev.sqlguard.load.report.Target.Outcome.MISSED;
import static dev.sqlguard.load.report.Target.Outcome.NOT_MEASURED;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.MoreCollectors;
import dev.sqlguard.load.drive.Answers;
import dev.sqlguard.load.drive.Latency;
import dev.sqlguard.load.drive.Tally;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TargetsTest {
  private final Results results = new Results();

  private Target.Outcome outcome(String name) {
    return Targets.judge(results).stream()
        .filter(target -> target.name().startsWith(name))
        .collect(MoreCollectors.onlyElement())
        .outcome();
  }

  @Test
  void degradedAnswersAndErrorsAreNotThroughput() {
    Tally tally = new Tally();
    for (int i = 0; i < 100; i++) {
      tally.answered(false, i < 75 ? "tiny" : "large");
      tally.answered(true, "");
      tally.failed(1, "refused");
    }
    Run run = new Run(tally.answers(), 2, null, null);
    results.runs().put(Results.BATCH, run);
    results.put(Results.BASELINE, 2, "passes/s", "");
    results.put(Results.LIMIT, 60, "checks/s", "");

    assertThat(run.wholePerSecond()).isEqualTo(50);
    assertThat(run.answers().handOver(List.of("tiny", "large"))).hasValue(0.25);
    assertThat(run.answers().handOver(List.of("another"))).isEmpty();
    assertThat(outcome("CheckBatch / baseline")).isEqualTo(MISSED);
    assertThat(outcome("CheckBatch / limit")).isEqualTo(MET);
    assertThat(outcome("check FILE, steady / limit")).isEqualTo(NOT_MEASURED);
  }

  @ParameterizedTest
  @CsvSource({
    "2000, 1, 0, 10, 100, MET, MET, MET",
    "2000, 1, 1, 11, 101, MISSED, MISSED, MISSED",
    "999, 0, 0, 10, 100, MET, NOT_MEASURED, MET",
  })
  void halfOfSaturationIsHeldToAPassOf300Ms(
      long calls,
      long degraded,
      long errors,
      double p50,
      double p99,
      Target.Outcome median,
      Target.Outcome tail,
      Target.Outcome lost) {
    Answers answers =
        new Answers(Map.of("tiny", calls - degraded - errors), degraded, errors, 0, null);
    Latency latency = new Latency(calls, p50, p99, p99, p99);
    results.runs().put(Rpc.CHECK.at(50), new Run(answers, 20, latency, null));
    results.put(Results.BASELINE_PASS, 300, "ms", "");

    assertThat(outcome("Baseline pass / Check's median")).isEqualTo(median);
    assertThat(outcome("Baseline pass / Check's p99")).isEqualTo(tail);
    assertThat(outcome("Check at 50%")).isEqualTo(lost);
  }
}
