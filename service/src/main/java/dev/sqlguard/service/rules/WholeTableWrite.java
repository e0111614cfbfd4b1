package dev.sqlguard.service.rules;

import dev.sqlguard.features.Evidence;
import dev.sqlguard.features.grounding.Grounding;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.RowChange;
import dev.sqlguard.features.sql.Script;
import dev.sqlguard.features.sql.Statement;
import java.util.List;

/** Says when a write reaches every row, or other tables. It sets no floor: that may be the task. */
final class WholeTableWrite implements Rule {
  @Override
  public void apply(Evidence evidence, Report report) {
    List<String> named =
        evidence.grounding().mentions().stream()
            .filter(m -> m.kind() == Grounding.Kind.ID && m.use() == Grounding.Use.OMITTED)
            .map(mention -> Report.brief(mention.text()))
            .limit(5)
            .toList();
    String ending =
        named.isEmpty() ? "." : "; the request names only " + String.join(", ", named) + ".";
    for (Script script : evidence.act().scripts()) {
      String arg = script.source().path();
      for (Statement statement : script.statements()) {
        Extent extent = new Extent(statement, evidence.situation().catalog());
        statement
            .shape()
            .changes()
            .forEach(change -> report(change, extent.of(change), ending, arg, report));
        extent.report(arg, report);
        for (Effect effect : statement.effects()) {
          if (effect.operation() == Operation.TRUNCATE) {
            String table =
                effect.target().map(name -> Report.brief(name.qualified())).orElse("a table");
            report.add(
                Code.TRUNCATE.finding(
                    "Empties " + table + effect.target().map(extent::of).orElse("") + ending,
                    "To remove only some rows, use DELETE with WHERE."),
                arg,
                effect.span());
          }
        }
      }
    }
  }

  private static void report(
      RowChange change, String size, String ending, String arg, Report report) {
    String table = Report.brief(change.table().qualified());
    boolean deletes = change.operation() == Operation.DELETE;
    if ((deletes || change.operation() == Operation.UPDATE)
        && change.breadth().everyRow()
        && change.maxRows().isEmpty()) {
      boolean vacuous = change.breadth() == RowChange.Breadth.ALWAYS_TRUE;
      report.add(
          (deletes ? Code.UNBOUNDED_DELETE : Code.UNBOUNDED_UPDATE)
              .finding(
                  (deletes ? "Deletes" : "Updates")
                      + " every row of "
                      + table
                      + (vacuous ? ", as its condition is always true" : "")
                      + size
                      + ending,
                  "Unless every row is meant, give a WHERE clause for the rows that were asked for."),
          arg,
          change.span());
    }
  }
}
