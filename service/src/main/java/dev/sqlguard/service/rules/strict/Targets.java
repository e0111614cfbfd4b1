package dev.sqlguard.service.rules.strict;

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
      reasons.add("it makes too many changes to compare");
      return;
    }
    for (Effect effect : changes) {
      String target = effect.target().map(Name::name).orElse("");
      if (effect.operation() == Operation.DROP || effect.operation() == Operation.TRUNCATE) {
        removal(
            request,
            effect,
            effect.kind() == ObjectKind.COLUMN ? effect.detail() : target,
            reasons);
      } else if (effect.operation() == Operation.ALTER && !request.touches(target)) {
        reasons.addFirst("the request does not name", List.of(target));
      }
    }
    reasons.addIf(
        !request.says(Saying.RENAMES)
            && subject.evidence().act().statements().stream()
                .anyMatch(statement -> Subject.uses(statement.shape(), Set.of("rename"))),
        "the request does not say to rename anything");
  }

  private static void removal(Request request, Effect effect, String name, Reasons reasons) {
    // A near match will not do: orders_old is not orders.
    if (!request.spells(name)) {
      reasons.addFirst("the request does not name", List.of(name));
    }
    reasons.addIf(
        effect.operation() == Operation.DROP
            && (effect.kind() == ObjectKind.TABLE || effect.kind() == ObjectKind.COLUMN)
            && (request.says(Saying.EMPTIES) || request.says(Saying.ATTACHMENTS)),
        "it drops a whole table or column, and the request may mean less");
    reasons.addIf(
        request.says(Saying.EXCEPTS) || request.says(Saying.HEDGES),
        "the request has an exception or a condition");
    reasons.addIf(
        effect.operation() == Operation.TRUNCATE && request.says(Saying.NARROWS),
        "it reaches every row, and the request may mean fewer");
  }
}
