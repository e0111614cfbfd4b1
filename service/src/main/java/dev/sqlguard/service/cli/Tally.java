package dev.sqlguard.service.cli;

import dev.sqlguard.v1.CheckResult;

/** Counts outcomes, for the last line and the exit code. */
final class Tally {
  private static final int ASK = 10;
  private static final int BLOCK = 20;

  private long allowed;
  private long asked;
  private long blocked;
  private long failed;

  void add(CheckResult result) {
    switch (result.getResponse().getVerdict()) {
      case VERDICT_ALLOW -> allowed++;
      case VERDICT_ASK -> asked++;
      case VERDICT_BLOCK -> blocked++;
      case VERDICT_UNSPECIFIED, UNRECOGNIZED -> failed++;
    }
  }

  long total() {
    return allowed + asked + blocked + failed;
  }

  int exitCode() {
    if (failed > 0) {
      return Main.NO_VERDICT;
    }
    return blocked > 0 ? BLOCK : asked > 0 ? ASK : 0;
  }

  @Override
  public String toString() {
    return "%s checked: %s allow, %s ask, %s block".formatted(total(), allowed, asked, blocked)
        + (failed > 0 ? ", " + failed + " without a verdict" : "");
  }
}
