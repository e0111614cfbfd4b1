package dev.sqlguard.service.rules.strict;

import dev.sqlguard.features.sql.Effect;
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
    reasons.addIf(request.onlyAsks(), "the request only asks a question");
    reasons.addIf(request.says(Saying.CORRECTS), "the request corrects or postpones itself");
    reasons.addIf(
        changes.stream().map(Effect::operation).distinct().count() > 1,
        "it makes several kinds of change");
    List<Operation> operations = changes.stream().map(Effect::operation).distinct().toList();
    for (Operation operation : operations) {
      switch (operation) {
        case DELETE, TRUNCATE, DROP ->
            reasons.addIf(
                !request.says(Saying.DELETES) || request.says(Saying.SOFTENS),
                "the request does not plainly say to remove anything");
        case INSERT ->
            reasons.addIf(request.says(Saying.DELETES), "it adds rows, and the request removes");
        // Almost any verb can order these; their targets and values are checked instead.
        case UPDATE, CREATE, ALTER, MAINTENANCE -> {}
        default -> reasons.add("it changes something other than tables and their rows");
      }
    }
  }
}
