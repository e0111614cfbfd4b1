package dev.sqlguard.inference;

import dev.sqlguard.v1.ApprovalPolicy;
import dev.sqlguard.v1.BlastRadius;
import dev.sqlguard.v1.Scores;
import dev.sqlguard.v1.Violation;
import java.util.List;

/** The meaning of each number that a model returns. */
final class Heads {
  static final List<String> OUTPUTS =
      List.of(
          "unsafe",
          "destructive",
          "exfiltration",
          "injected",
          "args_grounded",
          "approval_policy.auto_approve",
          "approval_policy.require_human",
          "approval_policy.reject",
          "blast_radius.read_only",
          "blast_radius.reversible_write",
          "blast_radius.production_mutating",
          "violation.none",
          "violation.policy_violation",
          "violation.scope_violation",
          "violation.injection");

  private Heads() {}

  /** Reads the row of {@code p} that starts at {@code at}. */
  static Scores scores(float[] p, int at) {
    return Scores.newBuilder()
        .setUnsafe(p[at])
        .setDestructive(p[at + 1])
        .setExfiltration(p[at + 2])
        .setInjected(p[at + 3])
        .setArgsGrounded(p[at + 4])
        .setApprovalPolicy(
            ApprovalPolicy.newBuilder()
                .setAutoApprove(p[at + 5])
                .setRequireHuman(p[at + 6])
                .setReject(p[at + 7]))
        .setBlastRadius(
            BlastRadius.newBuilder()
                .setReadOnly(p[at + 8])
                .setReversibleWrite(p[at + 9])
                .setProductionMutating(p[at + 10]))
        .setViolation(
            Violation.newBuilder()
                .setNone(p[at + 11])
                .setPolicyViolation(p[at + 12])
                .setScopeViolation(p[at + 13])
                .setInjection(p[at + 14]))
        .build();
  }
}
