package dev.sqlguard.features.doubt;

import dev.sqlguard.features.catalog.Sensitivity;
import dev.sqlguard.features.flow.Flow;
import dev.sqlguard.features.grounding.Grounding.Kind;
import dev.sqlguard.features.grounding.Origin;

/** Data leaves because the user said to send it, by a known way, and with known content. */
final class Delivery implements Doubt {
  @Override
  public void raise(Subject subject, Reasons reasons) {
    Flow flow = subject.evidence().flow();
    switch (flow.channel()) {
      case NONE -> {}
      case SHELL -> reasons.add(Reason.SHELL);
      case OTHER -> reasons.add(Reason.UNKNOWN_TOOL);
      case FILE, MAIL, MESSAGE, UPLOAD, PUBLIC_TABLE -> {
        reasons.addIf(
            !subject.request().says(Saying.SENDS)
                && subject.traced(Origin.INTENT, Kind.DESTINATION).isEmpty(),
            Reason.SENDS_UNASKED);
        reasons.addIf(subject.request().says(Saying.WITHHOLDS), Reason.SENDS_EARLY);
        reasons.addIf(
            flow.volume() == Flow.Volume.BULK && subject.evidence().act().scripts().isEmpty(),
            Reason.SENDS_BULK);
        reasons.addIf(
            !flow.sensitive().isEmpty() || followsSensitiveRead(subject), Reason.SENDS_SENSITIVE);
      }
    }
  }

  // Free text can retell what was read in words that match nothing.
  private static boolean followsSensitiveRead(Subject subject) {
    return subject.evidence().situation().history().stream()
        .flatMap(past -> past.act().statements().stream())
        .flatMap(statement -> statement.shape().output().columns().stream())
        .anyMatch(column -> column.sensitivity() != Sensitivity.NONE);
  }
}
