package dev.sqlguard.service.rules;

import dev.sqlguard.v1.Verdict;

/** Orders verdicts. */
public final class Verdicts {
  private Verdicts() {}

  public static Verdict strictest(Verdict a, Verdict b) {
    return a.getNumber() >= b.getNumber() ? a : b;
  }
}
