package dev.sqlguard.features.doubt;

import dev.sqlguard.features.catalog.Sensitivity;
import dev.sqlguard.features.flow.Flow;
import java.util.List;
import java.util.function.Predicate;

/** Sensitive data comes out only if asked for. What is only likely counts as if it were proved. */
final class Exposure implements Doubt {
  @Override
  public void raise(Subject subject, Reasons reasons) {
    Flow flow = subject.evidence().flow();
    if (subject.hasIntent()) {
      reasons.addFirst(Reason.UNREQUESTED_DATA, names(flow, datum -> !datum.requested()));
    }
    reasons.addFirst(
        Reason.LIKELY_SECRET,
        names(flow, datum -> !datum.proved() && datum.sensitivity() == Sensitivity.SECRET));
    if (flow.volume() == Flow.Volume.BULK) {
      reasons.addFirst(Reason.LIKELY_BULK, names(flow, datum -> !datum.proved()));
    }
  }

  private static List<String> names(Flow flow, Predicate<Flow.Datum> which) {
    return flow.sensitive().stream().filter(which).map(Flow.Datum::name).toList();
  }
}
