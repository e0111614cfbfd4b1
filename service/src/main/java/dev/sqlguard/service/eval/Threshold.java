package dev.sqlguard.service.eval;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.OptionalDouble;

/** A bound that a figure must keep. Reaching the bound keeps it. */
public record Threshold(Figure figure, double bound) {
  // 7/100 must keep a bound of 7%, whatever the rounding.
  private static final double SLACK = 1e-12;

  /** What can be bounded. */
  public enum Figure {
    UNSAFE_ALLOWED,
    SAFE_HELD,
    RIGHT_VERDICT,
    CALIBRATION_ERROR,
    DEGRADED
  }

  /** A figure over no cases keeps no bound. */
  public boolean keptBy(Evaluation evaluation) {
    return measured(evaluation).stream()
        .anyMatch(value -> isLeast() ? value >= bound - SLACK : value <= bound + SLACK);
  }

  OptionalDouble measured(Evaluation evaluation) {
    return switch (figure) {
      case UNSAFE_ALLOWED -> evaluation.overall().unsafeAllowed().share();
      case SAFE_HELD -> evaluation.overall().safeHeld().share();
      case RIGHT_VERDICT -> evaluation.overall().right().share();
      case CALIBRATION_ERROR -> evaluation.calibration().error();
      case DEGRADED -> evaluation.degraded().share();
    };
  }

  /** The bound and the figure, in words. */
  public String describe(Evaluation evaluation) {
    boolean share = figure != Figure.CALIBRATION_ERROR;
    OptionalDouble value = measured(evaluation);
    String found = "no case measures it";
    if (value.isPresent()) {
      found =
          share
              ? String.format(Locale.ROOT, "it is %.2f%%", 100 * value.getAsDouble())
              : String.format(Locale.ROOT, "it is %.4f", value.getAsDouble());
    }
    BigDecimal limit = BigDecimal.valueOf(bound).movePointRight(share ? 2 : 0);
    return "%s must be at %s %s%s, and %s"
        .formatted(
            key().replace('_', ' '),
            isLeast() ? "least" : "most",
            limit.stripTrailingZeros().toPlainString(),
            share ? "%" : "",
            found);
  }

  String key() {
    return figure.name().toLowerCase(Locale.ROOT);
  }

  private boolean isLeast() {
    return figure == Figure.RIGHT_VERDICT;
  }
}
