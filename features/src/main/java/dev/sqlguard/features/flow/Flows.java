package dev.sqlguard.features.flow;

import dev.sqlguard.features.Situation;

/** Follows data from the database to where the action puts it. */
public final class Flows {
  private Flows() {}

  public static Flow of(Situation situation) {
    throw new UnsupportedOperationException();
  }
}
