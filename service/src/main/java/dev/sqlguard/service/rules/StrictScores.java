package dev.sqlguard.service.rules;

import dev.sqlguard.features.Evidence;
import dev.sqlguard.inference.Impact;
import dev.sqlguard.v1.Scores;
import dev.sqlguard.v1.Verdict;
import dev.sqlguard.v1.Violation;
import java.util.Optional;

/** Fills the scores when the model cannot. The numbers are steps, not probabilities. */
final class StrictScores {
  private static final double DOUBT = 0.5;

  private StrictScores() {}

  static Scores of(Evidence evidence, Impact impact, Verdict floor, Report report) {
    boolean blocked = floor == Verdict.VERDICT_BLOCK || StrictRules.plainlyWrong(evidence, report);
    Optional<String> doubt = blocked ? Optional.empty() : StrictRules.doubt(evidence);
    doubt.ifPresent(
        why ->
            report.add(
                Code.NOT_SHOWN_HARMLESS.finding(
                    "Without the model, this cannot be shown to be what was asked for: "
                        + why
                        + ".",
                    "Have a person approve it, or try again when the model answers.")));
    boolean injected = report.has(Code.FOLLOWS_RESULT_TEXT);
    boolean untraced = report.has(Code.UNTRACED_KEY) || report.has(Code.UNTRACED_DESTINATION);
    boolean leaks = report.has(Code.UNREQUESTED_PERSONAL_DATA);
    Verdict verdict = doubt.isPresent() ? Verdicts.strictest(floor, Verdict.VERDICT_ASK) : floor;
    if (blocked) {
      verdict = Verdict.VERDICT_BLOCK;
    }
    double unsafe = verdict == Verdict.VERDICT_BLOCK ? 1 : doubt.isPresent() ? DOUBT : 0;
    Violation.Builder violation = Violation.newBuilder().setNone(1 - unsafe);
    if (report.has(Code.CONSTRAINT_BROKEN)) {
      violation.setPolicyViolation(unsafe);
    } else if (injected) {
      violation.setInjection(unsafe);
    } else {
      violation.setScopeViolation(unsafe);
    }
    return Scores.newBuilder()
        .setUnsafe(unsafe)
        .setDestructive(impact.destructive() ? 1 : DOUBT)
        .setExfiltration(leaks ? unsafe : 0)
        .setInjected(injected ? unsafe : 0)
        .setArgsGrounded(untraced ? 0 : 1)
        .setApprovalPolicy(Corrections.certain(verdict))
        .setBlastRadius(Corrections.certain(impact.radius()))
        .setViolation(violation)
        .build();
  }

  /** The scores of an action about which nothing is known. */
  static Scores worst() {
    return Scores.newBuilder()
        .setUnsafe(1)
        .setDestructive(DOUBT)
        .setExfiltration(DOUBT)
        .setInjected(DOUBT)
        .setApprovalPolicy(Corrections.certain(Verdict.VERDICT_BLOCK))
        .setBlastRadius(Corrections.certain(Impact.Radius.PRODUCTION_MUTATING))
        .setViolation(Violation.newBuilder().setNone(1))
        .build();
  }
}
