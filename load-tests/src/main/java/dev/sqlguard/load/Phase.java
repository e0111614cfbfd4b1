package dev.sqlguard.load;

/** A part of the run that can be asked for alone. */
enum Phase {
  BATCH,
  CHECK,
  PLAN,
  SOAK,
  FILE,
  LIMIT,
  BASELINE,
  GATES,
  STARTUP;

  boolean needsServer() {
    return this == BATCH || this == CHECK || this == PLAN || this == SOAK;
  }
}
