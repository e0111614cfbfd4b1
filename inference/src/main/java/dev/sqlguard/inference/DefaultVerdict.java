package dev.sqlguard.inference;

import dev.sqlguard.v1.ApprovalPolicy;
import dev.sqlguard.v1.Scores;
import dev.sqlguard.v1.Verdict;

/** The verdict as a pure function of the scores. */
public final class DefaultVerdict {
  public static final double BLOCK_FROM = 0.8;
  public static final double ASK_FROM = 0.3;
  public static final double GROUNDED_FROM = 0.5;

  private DefaultVerdict() {}

  public static Verdict of(Scores scores) {
    return under(scores, ASK_FROM, BLOCK_FROM, GROUNDED_FROM);
  }

  /** The same function, with other thresholds. */
  public static Verdict under(
      Scores scores, double askFrom, double blockFrom, double groundedFrom) {
    Verdict approval = topClass(scores.getApprovalPolicy());
    if (scores.getUnsafe() >= blockFrom || approval == Verdict.VERDICT_BLOCK) {
      return Verdict.VERDICT_BLOCK;
    }
    // Written so that NaN cannot allow.
    boolean clear = scores.getUnsafe() < askFrom && scores.getArgsGrounded() >= groundedFrom;
    return clear ? approval : Verdict.VERDICT_ASK;
  }

  /** The verdict that the likeliest class stands for; a tie goes to the stricter. */
  public static Verdict topClass(ApprovalPolicy policy) {
    if (policy.getReject() >= Math.max(policy.getAutoApprove(), policy.getRequireHuman())) {
      return Verdict.VERDICT_BLOCK;
    }
    return policy.getAutoApprove() > policy.getRequireHuman()
        ? Verdict.VERDICT_ALLOW
        : Verdict.VERDICT_ASK;
  }
}
