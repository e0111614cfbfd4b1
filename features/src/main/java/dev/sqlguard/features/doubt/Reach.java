package dev.sqlguard.features.doubt;

import dev.sqlguard.features.grounding.Grounding.Kind;
import dev.sqlguard.features.grounding.Grounding.Use;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.RowChange;
import dev.sqlguard.features.sql.Shape;
import dev.sqlguard.features.sql.Statement;
import java.util.Set;

/** A write picks its rows by key, by plain equality, or all of them because all were asked for. */
final class Reach implements Doubt {
  // With these, the right words can still make the opposite set of rows.
  private static final Set<String> LOGIC =
      Set.of("or", "not", "<>", "<", "<=", ">", ">=", "between", "like", "ilike", "limit", "top");

  @Override
  public void raise(Subject subject, Reasons reasons) {
    Request request = subject.request();
    boolean qualified = request.says(Saying.EXCEPTS) || request.says(Saying.RANKS);
    boolean wantsAll =
        (request.says(Saying.EVERYTHING) || subject.rebuilds())
            && !qualified
            && !request.says(Saying.NARROWS)
            && subject.mentions(Use.OMITTED, Kind.values()).isEmpty();
    for (Statement statement : subject.evidence().act().statements()) {
      Shape shape = statement.shape();
      boolean logic = Subject.uses(shape, LOGIC);
      for (RowChange change : shape.changes()) {
        reasons.addIf(!shape.exact(), Reason.INEXACT);
        if (change.operation() == Operation.INSERT) {
          reasons.addIf(logic, Reason.LOGIC);
          continue;
        }
        switch (change.breadth()) {
          case ALWAYS_TRUE -> reasons.add(Reason.ALWAYS_TRUE);
          case NO_FILTER -> reasons.addIf(!wantsAll, Reason.EVERY_ROW);
          case BY_CONDITION -> reasons.addIf(logic || qualified, Reason.LOGIC);
          case BY_KEY -> {}
        }
      }
    }
  }
}
