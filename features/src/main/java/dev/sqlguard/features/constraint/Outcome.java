package dev.sqlguard.features.constraint;

import java.util.OptionalLong;

/**
 * Whether a condition is met.
 *
 * @param why how it is not, as the end of a sentence about the deed
 * @param limit the LIMIT that would meet it
 */
record Outcome(Truth met, String why, OptionalLong limit) {
  static final Outcome MET = of(Truth.YES, "");

  static Outcome of(Truth met, String why) {
    return new Outcome(met, why, OptionalLong.empty());
  }
}
