package dev.sqlguard.load.report;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * A figure held against its bound.
 *
 * @param value null when it was not measured
 * @param required false for a comparison that is shown, but fails no run
 */
public record Target(
    String name, @Nullable Double value, Side side, double bound, boolean required) {
  /** Where the value should lie. */
  public enum Side {
    AT_LEAST,
    AT_MOST,
    UNDER
  }

  /** Whether it does. */
  public enum Outcome {
    MET,
    MISSED,
    NOT_MEASURED
  }

  @JsonProperty
  public Outcome outcome() {
    if (value == null) {
      return Outcome.NOT_MEASURED;
    }
    boolean met =
        switch (side) {
          case AT_LEAST -> value >= bound;
          case AT_MOST -> value <= bound;
          case UNDER -> value < bound;
        };
    return met ? Outcome.MET : Outcome.MISSED;
  }

  public boolean fails() {
    return required && outcome() == Outcome.MISSED;
  }

  Target requiredIf(boolean condition) {
    return new Target(name, value, side, bound, condition);
  }
}
