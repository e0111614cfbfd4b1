package dev.sqlguard.service.rules;

import dev.sqlguard.features.Evidence;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.Script;

/** Holds SQL that cannot be shown harmless, or that stands where no SQL is expected. */
final class UnknownEffects implements Rule {
  @Override
  public void apply(Evidence evidence, Report report) {
    for (Script script : evidence.act().scripts()) {
      String arg = script.source().path();
      if (script.stray()) {
        report.add(
            Code.SQL_IN_OTHER_ARGUMENT.finding(
                "The argument " + Report.brief(arg) + " holds SQL.",
                "Send SQL under sql, query or statement."),
            arg,
            new Span(0, script.source().text().length()));
      }
      script.statements().stream()
          .flatMap(statement -> statement.effects().stream())
          .filter(effect -> effect.operation() == Operation.UNKNOWN)
          .forEach(
              effect ->
                  report.add(
                      Code.UNKNOWN_EFFECTS.finding(
                          "What this does cannot be known: " + Report.brief(effect.detail()) + ".",
                          "Write it as plain SQL with built-in functions, and name the dialect."),
                      arg,
                      effect.span()));
    }
  }
}
