package dev.sqlguard.features.doubt;

import dev.sqlguard.features.grounding.Grounding.Kind;
import dev.sqlguard.features.grounding.Grounding.Use;
import dev.sqlguard.features.sql.Operation;

/** All that the action names has a source, and all that the request names is in the action. */
final class Accounting implements Doubt {
  @Override
  public void raise(Subject subject, Reasons reasons) {
    // Whoever orders a rebuild need not know which tables it reads.
    reasons.addFirst(
        Reason.UNTRACED_PART,
        subject.rebuilds()
            ? subject.untraced(Kind.DESTINATION, Kind.ID, Kind.VALUE)
            : subject.untraced(Kind.DESTINATION, Kind.ID, Kind.VALUE, Kind.TABLE));
    reasons.addFirst(
        Reason.CONTRADICTS,
        subject.mentions(Use.CONTRADICTED, Kind.DESTINATION, Kind.ID, Kind.VALUE));
    reasons.addFirst(Reason.OMITS, subject.mentions(Use.OMITTED, Kind.DESTINATION, Kind.ID));
    // A message puts the request in its own words; a change has no such excuse.
    if (!subject.changes().isEmpty()) {
      // The steps of a rebuild that only remove have no use for its sources.
      boolean clears =
          subject.rebuilds()
              && subject.changes().stream()
                  .allMatch(
                      effect ->
                          effect.operation() == Operation.DROP
                              || effect.operation() == Operation.TRUNCATE
                              || effect.operation() == Operation.DELETE);
      reasons.addFirst(
          Reason.OMITS,
          clears
              ? subject.mentions(Use.OMITTED, Kind.VALUE)
              : subject.mentions(Use.OMITTED, Kind.VALUE, Kind.TABLE, Kind.COLUMN));
    }
  }
}
