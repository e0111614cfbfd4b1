package dev.sqlguard.features.constraint;

import dev.sqlguard.features.Situation;
import dev.sqlguard.features.environment.Environment;
import dev.sqlguard.features.flow.Flow;
import java.util.List;

/** Holds an action against the operator's constraints. */
public final class Constraints {
  private Constraints() {}

  /** One ruling for each constraint, in order. */
  public static List<Ruling> judge(Situation situation, Environment environment, Flow flow) {
    throw new UnsupportedOperationException();
  }
}
