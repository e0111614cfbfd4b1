package dev.sqlguard.load.report;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sqlguard.load.drive.Answers;
import dev.sqlguard.load.drive.Latency;
import org.jspecify.annotations.Nullable;

/**
 * One stretch of checks.
 *
 * @param latency of whole calls; null for a file
 * @param cpu null unless this run started the server
 */
public record Run(Answers answers, double seconds, @Nullable Latency latency, @Nullable Cpu cpu) {
  /** Processor time spent during a run. */
  public record Cpu(double serverSeconds, double generatorSeconds) {}

  /** Throughput: degraded answers and errors are no part of it. */
  @JsonProperty
  public double wholePerSecond() {
    return answers.whole() / seconds;
  }
}
