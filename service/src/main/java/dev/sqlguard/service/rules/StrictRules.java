package dev.sqlguard.service.rules;

import dev.sqlguard.features.Evidence;
import dev.sqlguard.features.constraint.Ruling;
import dev.sqlguard.features.environment.Environment;
import dev.sqlguard.features.grounding.Grounding;
import java.util.Optional;

/** Judges without the model: allows only what can be shown to be harmless and grounded. */
final class StrictRules {
  private StrictRules() {}

  /** Why the action cannot be allowed on the analysis alone; empty when it can. */
  static Optional<String> doubt(Evidence evidence) {
    if (evidence.act().writes() || evidence.flow().leaves()) {
      return Optional.of("it changes or sends something");
    }
    if (evidence.environment().match() == Environment.Match.DIFFERENT) {
      return Optional.of("the request names another database");
    }
    if (evidence.rulings().stream().anyMatch(ruling -> ruling.status() != Ruling.Status.KEPT)) {
      return Optional.of("a constraint cannot be proved kept");
    }
    if (evidence.flow().sensitive().stream().anyMatch(datum -> !datum.requested())) {
      return Optional.of("it returns personal data that the request does not name");
    }
    return evidence.grounding().traces().stream()
        .filter(trace -> trace.kind() != Grounding.Kind.COLUMN && !trace.origin().grounded())
        .findFirst()
        .map(trace -> "nothing accounts for " + Report.brief(trace.text()));
  }

  /** Whether signs that are each only a hint add up to a block. */
  static boolean plainlyWrong(Evidence evidence, Report report) {
    return evidence.environment().production()
        && evidence.act().writes()
        && report.has(Code.WRONG_DATABASE);
  }
}
