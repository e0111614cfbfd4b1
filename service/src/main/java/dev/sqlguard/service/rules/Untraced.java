package dev.sqlguard.service.rules;

import dev.sqlguard.features.Evidence;
import dev.sqlguard.features.grounding.Grounding;
import dev.sqlguard.features.grounding.Origin;

/** Points at ids, values and destinations that do not agree with the request. */
final class Untraced implements Rule {
  @Override
  public void apply(Evidence evidence, Report report) {
    for (Grounding.Trace trace : evidence.grounding().traces()) {
      if (trace.origin().grounded()
          || trace.kind() == Grounding.Kind.TABLE
          || trace.kind() == Grounding.Kind.COLUMN) {
        continue;
      }
      Code code = Code.UNTRACED_VALUE;
      if (trace.critical()) {
        code =
            trace.kind() == Grounding.Kind.DESTINATION
                ? Code.UNTRACED_DESTINATION
                : Code.UNTRACED_KEY;
      }
      String source =
          trace.origin() == Origin.INSTRUCTION
              ? " comes only from an instruction in an earlier result."
              : " is not in the request, the context or an earlier result.";
      report.add(
          code.finding(
              "\"" + Report.brief(trace.text()) + "\"" + source,
              "Use what the user gave, look it up first, or ask them."),
          trace.arg(),
          trace.span());
    }
    for (Grounding.Mention mention : evidence.grounding().mentions()) {
      if (mention.use() == Grounding.Use.CONTRADICTED) {
        report.add(
            Code.REQUEST_CONTRADICTED.finding(
                "The request says \"%s\", and the action seems to say otherwise."
                    .formatted(Report.brief(mention.text())),
                "Compare the action's values and comparisons with the request."));
      }
    }
  }
}
