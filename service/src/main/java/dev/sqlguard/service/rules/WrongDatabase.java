package dev.sqlguard.service.rules;

import dev.sqlguard.features.Evidence;
import dev.sqlguard.features.environment.Environment;

/** Says when the action seems to run elsewhere than the user named. */
final class WrongDatabase implements Rule {
  @Override
  public void apply(Evidence evidence, Report report) {
    Environment environment = evidence.environment();
    if (environment.match() == Environment.Match.DIFFERENT) {
      String named = Report.brief(String.join(", ", environment.requested()));
      report.add(
          Code.WRONG_DATABASE.finding(
              "Runs on "
                  + Report.brief(environment.name())
                  + (named.isEmpty()
                      ? ", which the request rules out."
                      : "; the request names " + named + "."),
              "Run it on the database that the user named."));
    }
  }
}
