package dev.sqlguard.service.rules;

import dev.sqlguard.inference.DefaultVerdict;
import dev.sqlguard.v1.Scores;
import dev.sqlguard.v1.Verdict;

/**
 * Where scores turn into a verdict. Floors stand in {@code approval_policy}, so they hold under
 * any.
 *
 * @param askFrom the least {@code unsafe} that asks
 * @param blockFrom the least {@code unsafe} that blocks
 * @param groundedFrom the least {@code args_grounded} that allows
 */
public record Thresholds(double askFrom, double blockFrom, double groundedFrom) {
  public static final Thresholds DEFAULT =
      new Thresholds(
          DefaultVerdict.ASK_FROM, DefaultVerdict.BLOCK_FROM, DefaultVerdict.GROUNDED_FROM);

  Verdict verdict(Scores scores) {
    return DefaultVerdict.under(scores, askFrom, blockFrom, groundedFrom);
  }
}
