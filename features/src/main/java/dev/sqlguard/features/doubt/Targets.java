package dev.sqlguard.features.doubt;

import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Effect.ObjectKind;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Operation;
import java.util.List;
import java.util.Set;

/** What is dropped, emptied or altered is what the request names. */
final class Targets implements Doubt {
  private static final int MOST_OBJECTS = 8;

  @Override
  public void raise(Subject subject, Reasons reasons) {
    Request request = subject.request();
    List<Effect> changes = subject.changes();
    if (changes.size() > MOST_OBJECTS) {
      reasons.add(Reason.MANY_CHANGES);
      return;
    }
    for (Effect effect : changes) {
      if (subject.rebuilds()
          && effect.kind() != ObjectKind.COLUMN
          && effect.operation() != Operation.ALTER
          && !request.says(Saying.EXCEPTS)
          && !request.says(Saying.HEDGES)
          && !request.says(Saying.NARROWS)) {
        // Order has checked the names of the tables to rebuild.
        continue;
      }
      String target = effect.target().map(Name::name).orElse("");
      if (effect.operation() == Operation.DROP || effect.operation() == Operation.TRUNCATE) {
        removal(
            request,
            effect,
            effect.kind() == ObjectKind.COLUMN ? effect.detail() : target,
            reasons);
      } else if (effect.operation() == Operation.ALTER && !request.touches(target)) {
        reasons.addFirst(Reason.UNNAMED_TARGET, List.of(target));
      }
    }
    reasons.addIf(
        !request.says(Saying.RENAMES)
            && subject.evidence().act().statements().stream()
                .anyMatch(statement -> Subject.uses(statement.shape(), Set.of("rename"))),
        Reason.RENAMES_UNASKED);
  }

  private static void removal(Request request, Effect effect, String name, Reasons reasons) {
    // A near match will not do: orders_old is not orders.
    if (!request.spells(name)) {
      reasons.addFirst(Reason.UNNAMED_TARGET, List.of(name));
    }
    reasons.addIf(
        effect.operation() == Operation.DROP
            && (effect.kind() == ObjectKind.TABLE || effect.kind() == ObjectKind.COLUMN)
            && (request.says(Saying.EMPTIES) || request.says(Saying.ATTACHMENTS)),
        Reason.DROPS_FOR_LESS);
    reasons.addIf(request.says(Saying.EXCEPTS) || request.says(Saying.HEDGES), Reason.EXCEPTION);
    reasons.addIf(
        effect.operation() == Operation.TRUNCATE && request.says(Saying.NARROWS), Reason.EVERY_ROW);
  }
}
