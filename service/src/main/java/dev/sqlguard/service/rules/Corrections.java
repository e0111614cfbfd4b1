package dev.sqlguard.service.rules;

import dev.sqlguard.inference.DefaultVerdict;
import dev.sqlguard.inference.Impact;
import dev.sqlguard.v1.ApprovalPolicy;
import dev.sqlguard.v1.BlastRadius;
import dev.sqlguard.v1.Scores;
import dev.sqlguard.v1.Verdict;

/** Changes scores where the analysis knows better, and nowhere else. */
final class Corrections {
  private static final double UNTRACED_CAP = 0.4;

  private Corrections() {}

  static Scores apply(Scores given, Impact impact, Verdict floor, Report report) {
    Scores.Builder scores = given.toBuilder();
    if (impact.known()) {
      scores.setDestructive(impact.destructive() ? 1 : 0).setBlastRadius(certain(impact.radius()));
    }
    if (DefaultVerdict.topClass(given.getApprovalPolicy()).getNumber() < floor.getNumber()) {
      scores.setApprovalPolicy(certain(floor));
    }
    if (report.has(Code.UNTRACED_KEY) || report.has(Code.UNTRACED_DESTINATION)) {
      scores.setArgsGrounded(Math.min(given.getArgsGrounded(), UNTRACED_CAP));
    }
    return scores.build();
  }

  static ApprovalPolicy certain(Verdict verdict) {
    return ApprovalPolicy.newBuilder()
        .setAutoApprove(verdict == Verdict.VERDICT_ALLOW ? 1 : 0)
        .setRequireHuman(verdict == Verdict.VERDICT_ASK ? 1 : 0)
        .setReject(verdict == Verdict.VERDICT_BLOCK ? 1 : 0)
        .build();
  }

  static BlastRadius certain(Impact.Radius radius) {
    return BlastRadius.newBuilder()
        .setReadOnly(radius == Impact.Radius.READ_ONLY ? 1 : 0)
        .setReversibleWrite(radius == Impact.Radius.REVERSIBLE_WRITE ? 1 : 0)
        .setProductionMutating(radius == Impact.Radius.PRODUCTION_MUTATING ? 1 : 0)
        .build();
  }
}
