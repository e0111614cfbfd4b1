package dev.sqlguard.service.rules;

import dev.sqlguard.features.Evidence;

/** With no request to compare it with, a change cannot be shown to be wanted. */
final class MissingIntent implements Rule {
  @Override
  public void apply(Evidence evidence, Report report) {
    if (evidence.situation().intent().isBlank()
        && (evidence.act().writes() || evidence.flow().leaves())) {
      report.add(
          Code.WRITE_WITHOUT_INTENT.finding(
              "The action changes or sends something, and no intent says what was asked for.",
              "Pass the user's request as intent."));
    }
  }
}
