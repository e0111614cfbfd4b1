package dev.sqlguard.features.grounding;

import dev.sqlguard.features.Situation;
import dev.sqlguard.features.flow.Flow;

/** Traces the action to the request, and the request to the action. */
public final class Grounder {
  private Grounder() {}

  public static Grounding ground(Situation situation, Flow flow) {
    throw new UnsupportedOperationException();
  }
}
