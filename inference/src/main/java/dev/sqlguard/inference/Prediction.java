package dev.sqlguard.inference;

import dev.sqlguard.v1.Scores;
import java.util.List;

/**
 * A model's answer.
 *
 * @param model its {@code name@version}
 * @param sawAll false when the request was too long for it to read all that matters
 * @param passes one for each window in each model that was asked
 */
public record Prediction(String model, Scores scores, boolean sawAll, List<Pass> passes) {
  public Prediction(String model, Scores scores, boolean sawAll) {
    this(model, scores, sawAll, List.of());
  }

  public Prediction(String model, Scores scores) {
    this(model, scores, true);
  }
}
