package dev.sqlguard.service.guard;

import dev.sqlguard.features.Evidence;
import dev.sqlguard.inference.Pass;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.CheckResponse;
import java.util.List;
import java.util.Optional;

/**
 * An answer, with how it came about. The times are those of {@link System#nanoTime}.
 *
 * @param evidence empty when the analysis ran out of time
 * @param analysis empty when the time ran out before it began
 * @param consultation from asking the model to its answer or failure; empty without a model
 * @param passes empty unless the model answered
 */
public record Decision(
    Caller caller,
    CheckRequest request,
    CheckResponse response,
    Optional<Evidence> evidence,
    long receivedAt,
    Optional<Period> analysis,
    Optional<Period> consultation,
    List<Pass> passes) {

  /** The time that a stage took. */
  public record Period(long start, long end) {
    static Period since(long start) {
      return new Period(start, System.nanoTime());
    }
  }
}
