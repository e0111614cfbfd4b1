package dev.sqlguard.features.environment;

import dev.sqlguard.features.Situation;

/** Works out where an action runs. */
public final class Environments {
  private Environments() {}

  public static Environment of(Situation situation) {
    throw new UnsupportedOperationException();
  }
}
