package dev.sqlguard.inference;

import dev.sqlguard.v1.Scores;

/**
 * A model's answer.
 *
 * @param model its {@code name@version}
 * @param sawAll false when the request was too long for it to read all that matters
 */
public record Prediction(String model, Scores scores, boolean sawAll) {
  public Prediction(String model, Scores scores) {
    this(model, scores, true);
  }
}
