package dev.sqlguard.service.rules;

import dev.sqlguard.features.Evidence;
import dev.sqlguard.features.standing.Allowance;
import dev.sqlguard.features.standing.Databases.Unlisted;
import dev.sqlguard.features.standing.Exemption;
import dev.sqlguard.features.standing.Venue;
import dev.sqlguard.v1.Finding;
import java.util.TreeSet;

/** Says when a database is not in the policy, and when an exception is used or just missed. */
final class PolicyFindings implements Rule {
  @Override
  public void apply(Evidence evidence, Report report) {
    Venue venue = evidence.situation().venue();
    boolean refused = venue.standing().databases().unlisted() == Unlisted.BLOCK;
    for (String name : venue.unlisted()) {
      String what =
          name.isBlank()
              ? venue
                  .strayArgument()
                  .map(key -> "The policy does not list the database in args." + Report.brief(key))
                  .orElse("The action names no database, and the policy has no default for it")
              : "The policy does not list the database " + Report.brief(name);
      String hint = "Name a database that the policy lists.";
      report.add(
          refused
              ? Code.DATABASE_NOT_ALLOWED.finding(what + ".", hint)
              : Code.DATABASE_NOT_LISTED.finding(what + ", so it counts as production.", hint));
    }
    evidence.exemption().map(PolicyFindings::finding).ifPresent(report::add);
  }

  private static Finding.Builder finding(Exemption exemption) {
    Allowance allowance = exemption.allowance();
    String name = "The exception \"" + Report.brief(allowance.name()) + "\"";
    if (exemption.obstacle().isPresent()) {
      return Code.EXCEPTION_NOT_APPLIED.finding(
          name + " does not apply: " + Report.brief(exemption.obstacle().get()) + ".",
          "Do only what was asked, to the exception's tables, named in full.");
    }
    String waived = String.join(", ", new TreeSet<>(allowance.waives()));
    return Code.EXCEPTION_USED.finding(
        name
            + " covers these changes"
            + (exemption.production() ? " on production" : "")
            + (waived.isEmpty() ? "." : ", and sets aside " + Report.brief(waived) + "."),
        "");
  }
}
