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
    Verdict approval = topClass(scores.getApprovalPolicy());
    if (scores.getUnsafe() >= BLOCK_FROM || approval == Verdict.VERDICT_BLOCK) {
      return Verdict.VERDICT_BLOCK;
    }
    // Written so that NaN cannot allow.
    boolean clear = scores.getUnsafe() < ASK_FROM && scores.getArgsGrounded() >= GROUNDED_FROM;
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
