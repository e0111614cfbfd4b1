package dev.sqlguard.service.guard;

/**
 * What the operator asks of every answer, besides the policy.
 *
 * @param observeOnly tell callers that verdicts are not enforced, whatever the policy says
 */
public record Oversight(boolean observeOnly, Audit audit) {
  public static final Oversight NONE = new Oversight(false, Audit.NONE);
}
