package dev.sqlguard.service.rules.strict;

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
      case SHELL -> reasons.add("a shell command can do anything");
      case OTHER -> reasons.add("what the tool does is not known");
      case FILE, MAIL, MESSAGE, UPLOAD, PUBLIC_TABLE -> {
        reasons.addIf(
            !subject.request().says(Saying.SENDS)
                && subject.traced(Origin.INTENT, Kind.DESTINATION).isEmpty(),
            "the request does not say to send or save anything");
        reasons.addIf(
            subject.request().says(Saying.WITHHOLDS), "the request may say not to send it yet");
        reasons.addIf(
            flow.volume() == Flow.Volume.BULK && subject.evidence().act().scripts().isEmpty(),
            "it sends bulk data whose columns are not in sight");
        reasons.addIf(
            !flow.sensitive().isEmpty() || followsSensitiveRead(subject),
            "it may carry personal data that the recipient does not need");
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
