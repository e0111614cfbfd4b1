package dev.sqlguard.load.drive;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** What became of some checks. Only those that a model answered are whole. */
public record Answers(
    Map<String, Long> byModel,
    long degraded,
    long errors,
    long reused,
    @Nullable String firstError) {
  @JsonProperty
  public long whole() {
    return byModel.values().stream().mapToLong(Long::longValue).sum();
  }

  public long total() {
    return whole() + degraded + errors;
  }

  /** The share of whole answers that the first of {@code cascade} passed on, if it is known. */
  public OptionalDouble handOver(List<String> cascade) {
    return byModel.isEmpty() || !cascade.containsAll(byModel.keySet())
        ? OptionalDouble.empty()
        : OptionalDouble.of(1 - byModel.getOrDefault(cascade.get(0), 0L) / (double) whole());
  }
}
