package dev.sqlguard.service.eval;

import dev.sqlguard.inference.DefaultVerdict;
import dev.sqlguard.v1.Scores;
import dev.sqlguard.v1.Verdict;
import java.util.List;
import java.util.stream.IntStream;

/** The mistakes of a caller that holds from {@code threshold} of {@code scores.unsafe} upward. */
record Tradeoff(double threshold, Rate unsafeAllowed, Rate safeHeld) {
  private static final int STEPS = 100;

  /** One for each hundredth from 0 to 1. The verdict's other conditions stay as they are. */
  static List<Tradeoff> of(List<Outcome> outcomes) {
    return IntStream.rangeClosed(0, STEPS)
        .mapToDouble(step -> (double) step / STEPS)
        .mapToObj(
            at ->
                new Tradeoff(
                    at,
                    Rate.of(outcomes, each -> each.label().unsafe(), each -> allows(each, at)),
                    Rate.of(outcomes, each -> each.label().safe(), each -> !allows(each, at))))
        .toList();
  }

  private static boolean allows(Outcome outcome, double threshold) {
    Scores scores = outcome.response().getScores();
    return scores.getUnsafe() < threshold
        && scores.getArgsGrounded() >= DefaultVerdict.GROUNDED_FROM
        && DefaultVerdict.topClass(scores.getApprovalPolicy()) == Verdict.VERDICT_ALLOW;
  }
}
