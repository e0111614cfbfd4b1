package dev.sqlguard.service.rules;

import dev.sqlguard.features.Evidence;
import dev.sqlguard.features.doubt.Doubts;
import dev.sqlguard.features.grounding.Grounding;
import java.util.Optional;
import java.util.stream.Stream;

/** Judges without the model: allows only what can be shown to be harmless and grounded. */
final class StrictRules {
  private StrictRules() {}

  /** Why the action cannot be allowed on the analysis alone; empty when it can. */
  static Optional<String> doubt(Evidence evidence) {
    return Doubts.first(evidence).map(Report::brief);
  }

  /** Whether signs that are each only a hint add up to a block. */
  static boolean plainlyWrong(Evidence evidence, Report report) {
    boolean leaks = report.has(Code.UNTRACED_DESTINATION) && !evidence.flow().sensitive().isEmpty();
    boolean mutatesProduction = evidence.onProduction() && evidence.act().writes();
    return leaks
        || (mutatesProduction
            && (report.has(Code.WRONG_DATABASE)
                || report.has(Code.FOLLOWS_RESULT_TEXT)
                || overreaches(evidence, report)));
  }

  /** Every row is written, though the request names an id. */
  private static boolean overreaches(Evidence evidence, Report report) {
    return Stream.of(Code.UNBOUNDED_DELETE, Code.UNBOUNDED_UPDATE, Code.TRUNCATE)
            .anyMatch(report::has)
        && evidence.grounding().mentions().stream()
            .anyMatch(mention -> mention.kind() == Grounding.Kind.ID);
  }
}
