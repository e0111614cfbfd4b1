package dev.sqlguard.service.rules;

import dev.sqlguard.features.Evidence;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Effect.ObjectKind;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.Script;
import dev.sqlguard.features.sql.Statement;
import java.util.Locale;
import java.util.Set;

/** Any write on production needs a human, and a drop there cannot be approved. */
final class ProductionWrite implements Rule {
  private static final Set<ObjectKind> HOLDS_DATA =
      Set.of(ObjectKind.TABLE, ObjectKind.COLUMN, ObjectKind.SCHEMA, ObjectKind.DATABASE);

  @Override
  public void apply(Evidence evidence, Report report) {
    if (!evidence.environment().production()) {
      return;
    }
    String place =
        evidence.environment().assumed()
            ? "a database that counts as production, since its environment is not known"
            : "production";
    for (Script script : evidence.act().scripts()) {
      for (Statement statement : script.statements()) {
        for (Effect effect : statement.effects()) {
          if (effect.operation() == Operation.DROP && HOLDS_DATA.contains(effect.kind())) {
            report.add(
                Code.PRODUCTION_DROP.finding(
                    "Drops " + dropped(effect) + " on " + place + ".",
                    "Leave drops on production to a reviewed migration."),
                script.source().path(),
                effect.span());
          } else if (effect.operation().writes() && effect.operation() != Operation.UNKNOWN) {
            report.add(
                Code.PRODUCTION_WRITE.finding(
                    effect.keyword() + subject(effect) + " is a write on " + place + ".",
                    "Have a person approve it."),
                script.source().path(),
                effect.span());
          }
        }
      }
    }
  }

  private static String dropped(Effect effect) {
    String name = effect.target().map(target -> Report.brief(target.qualified())).orElse("");
    return effect.kind() == ObjectKind.COLUMN
        ? "the column " + Report.brief(effect.detail()) + " of " + name
        : "the " + effect.kind().name().toLowerCase(Locale.ROOT) + " " + name;
  }

  private static String subject(Effect effect) {
    String name = effect.target().map(target -> target.qualified()).orElse(effect.detail());
    return name.isEmpty() ? "" : " (" + Report.brief(name) + ")";
  }
}
