package dev.sqlguard.features.doubt;

import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Operation;
import java.util.List;

/** The request is an order, for the one kind of change that the action makes. */
final class Order implements Doubt {
  @Override
  public void raise(Subject subject, Reasons reasons) {
    List<Effect> changes = subject.changes();
    if (changes.isEmpty()) {
      return;
    }
    Request request = subject.request();
    reasons.addIf(request.onlyAsks(), Reason.ONLY_ASKS);
    reasons.addIf(request.says(Saying.CORRECTS), Reason.CORRECTS);
    if (subject.evidence().excused()) {
      // No doubt here means no second opinion, so the order must be plain and name each table.
      reasons.addIf(request.says(Saying.WITHHOLDS), Reason.CORRECTS);
      reasons.addFirst(
          Reason.UNNAMED_TARGET,
          changes.stream()
              .flatMap(effect -> effect.target().stream())
              .filter(table -> !subject.orders(table))
              .map(Name::name)
              .toList());
    }
    if (subject.rebuilds()) {
      return;
    }
    reasons.addIf(
        changes.stream().map(Effect::operation).distinct().count() > 1, Reason.MIXED_CHANGES);
    List<Operation> operations = changes.stream().map(Effect::operation).distinct().toList();
    for (Operation operation : operations) {
      switch (operation) {
        case DELETE, TRUNCATE, DROP ->
            reasons.addIf(
                !request.says(Saying.DELETES) || request.says(Saying.SOFTENS),
                Reason.REMOVES_UNASKED);
        case INSERT -> reasons.addIf(request.says(Saying.DELETES), Reason.ADDS_FOR_REMOVAL);
        // Almost any verb can order these; their targets and values are checked instead.
        case UPDATE, CREATE, ALTER, MAINTENANCE -> {}
        default -> reasons.add(Reason.OTHER_CHANGE);
      }
    }
  }
}
