package dev.sqlguard.service.rules;

import dev.sqlguard.features.Evidence;
import dev.sqlguard.features.catalog.Sensitivity;
import dev.sqlguard.features.flow.Flow;
import dev.sqlguard.v1.Finding;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** A secret, or personal data in bulk, needs a human even when the user asked for it. */
final class SensitiveData implements Rule {
  private static final int BULK_ABOVE = 100;

  @Override
  public void apply(Evidence evidence, Report report) {
    Flow flow = evidence.flow();
    if (flow.sensitive().isEmpty()) {
      return;
    }
    String verb = flow.leaves() ? "Sends " : "Returns ";
    report(
        flow,
        datum -> datum.proved() && datum.sensitivity() == Sensitivity.SECRET,
        names ->
            Code.SECRET_EXPOSED.finding(
                verb + "a secret: " + names + ".", "Leave it out, or have a person approve it."),
        report);
    if (flow.volume() == Flow.Volume.BULK) {
      report(
          flow,
          datum -> datum.proved() && datum.sensitivity() == Sensitivity.PERSONAL,
          names -> bulk(evidence, verb + "personal data (" + names + ")"),
          report);
    }
    if (!evidence.situation().intent().isBlank()) {
      report(
          flow,
          datum -> !datum.requested(),
          names ->
              Code.UNREQUESTED_PERSONAL_DATA.finding(
                  verb + names + ", which the request does not seem to ask for.",
                  "Keep to the data that the task needs."),
          report);
    }
  }

  private static Finding.Builder bulk(Evidence evidence, String what) {
    Flow flow = evidence.flow();
    String size =
        flow.records().isPresent()
            ? " in up to " + (flow.records().getAsLong() + flow.earlierRecords()) + " records."
            : " with no bound on the records.";
    Finding.Builder finding =
        Code.BULK_PERSONAL_DATA.finding(
            what + size,
            "Aggregate it, keep to " + BULK_ABOVE + " rows, or have a person approve it.");
    LimitRepair.of(evidence, BULK_ABOVE - flow.earlierRecords())
        .ifPresent(finding::setSuggestedSql);
    return finding;
  }

  private static void report(
      Flow flow,
      Predicate<Flow.Datum> which,
      Function<String, Finding.Builder> finding,
      Report report) {
    List<Flow.Datum> data = flow.sensitive().stream().filter(which).toList();
    if (!data.isEmpty()) {
      String names = String.join(", ", data.stream().map(Flow.Datum::name).distinct().toList());
      report.add(finding.apply(Report.brief(names)), data.get(0).arg(), data.get(0).span());
    }
  }
}
