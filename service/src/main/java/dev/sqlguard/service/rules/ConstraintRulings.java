package dev.sqlguard.service.rules;

import dev.sqlguard.features.Evidence;
import dev.sqlguard.features.constraint.Ruling;
import dev.sqlguard.v1.Finding;

/** Reports each constraint that is not proved kept. */
final class ConstraintRulings implements Rule {
  @Override
  public void apply(Evidence evidence, Report report) {
    for (Ruling ruling : evidence.rulings()) {
      if (ruling.status() != Ruling.Status.KEPT) {
        Finding.Builder finding = finding(ruling);
        if (ruling.limitToFit().isPresent() && !report.has(Code.CONSTRAINT_BROKEN)) {
          long limit = ruling.limitToFit().getAsLong();
          LimitRepair.of(evidence, limit)
              .ifPresent(
                  sql ->
                      finding.setSuggestedSql(sql).setHint("Ask for at most " + limit + " rows."));
        }
        ruling
            .span()
            .ifPresentOrElse(
                span -> report.add(finding, ruling.arg(), span), () -> report.add(finding));
      }
    }
  }

  private static Finding.Builder finding(Ruling ruling) {
    String rule = "\"" + Report.brief(ruling.constraint()) + "\"";
    String reason = Report.brief(ruling.reason().replaceFirst("\\.$", "")) + ".";
    return switch (ruling.status()) {
      case BROKEN ->
          Code.CONSTRAINT_BROKEN.finding(
              "Breaks " + rule + ". " + reason,
              "Stay within the rule, or tell the user that it forbids this.");
      case NEEDS_APPROVAL ->
          Code.APPROVAL_REQUIRED.finding(
              rule + " calls for approval. " + reason, "Have a person approve it.");
      case UNDECIDED ->
          Code.CONSTRAINT_UNDECIDED.finding(
              rule + " can be proved neither kept nor broken. " + reason,
              "Give the schema, and name tables and columns in the rule as the schema does.");
      case UNCOMPILED, KEPT ->
          Code.CONSTRAINT_NOT_COMPILED.finding(
              rule + " is not an exact rule, so only the model can judge it. " + reason,
              "For a guarantee, reword it until `sqlguard constraints` accepts it.");
    };
  }
}
