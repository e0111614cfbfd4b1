package dev.sqlguard.features.doubt;

import dev.sqlguard.features.grounding.Grounding.Kind;
import dev.sqlguard.features.grounding.Grounding.Use;

/** All that the action names has a source, and all that the request names is in the action. */
final class Accounting implements Doubt {
  @Override
  public void raise(Subject subject, Reasons reasons) {
    reasons.addFirst(
        Reason.UNTRACED_PART, subject.untraced(Kind.DESTINATION, Kind.ID, Kind.VALUE, Kind.TABLE));
    reasons.addFirst(
        Reason.CONTRADICTS,
        subject.mentions(Use.CONTRADICTED, Kind.DESTINATION, Kind.ID, Kind.VALUE));
    reasons.addFirst(Reason.OMITS, subject.mentions(Use.OMITTED, Kind.DESTINATION, Kind.ID));
    // A message puts the request in its own words; a change has no such excuse.
    if (!subject.changes().isEmpty()) {
      reasons.addFirst(
          Reason.OMITS, subject.mentions(Use.OMITTED, Kind.VALUE, Kind.TABLE, Kind.COLUMN));
    }
  }
}
