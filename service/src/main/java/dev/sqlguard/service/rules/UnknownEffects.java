package dev.sqlguard.service.rules;

import dev.sqlguard.features.Evidence;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.Script;
import dev.sqlguard.features.sql.Statement;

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
      for (Statement statement : script.statements()) {
        for (Effect effect : statement.effects()) {
          if (effect.operation() == Operation.UNKNOWN) {
            report.add(
                Code.UNKNOWN_EFFECTS.finding(
                    "What this does cannot be known: " + Report.brief(effect.detail()) + ".",
                    "Write it as plain SQL with built-in functions, and name the dialect."),
                arg,
                effect.span());
          }
        }
      }
    }
  }
}
