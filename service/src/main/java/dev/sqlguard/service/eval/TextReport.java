package dev.sqlguard.service.eval;

import com.google.common.base.Strings;
import dev.sqlguard.v1.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An evaluation for a terminal. The figures come last, where they stay on the screen. */
public final class TextReport {
  private TextReport() {}

  /** The lines hold users' text as it was written: escape them before showing them. */
  public static List<String> lines(Evaluation evaluation, List<Threshold> thresholds) {
    List<String> lines = new ArrayList<>();
    if (!evaluation.wrong().isEmpty()) {
      lines.addAll(table(wrong(evaluation)));
      lines.add("");
    }
    if (evaluation.families().size() > 1) {
      lines.addAll(table(families(evaluation)));
      lines.add("");
    }
    lines.addAll(table(summary(evaluation)));
    if (!thresholds.isEmpty()) {
      lines.add("");
    }
    for (Threshold threshold : thresholds) {
      lines.add(
          (threshold.keptBy(evaluation) ? "pass  " : "FAIL  ") + threshold.describe(evaluation));
    }
    return lines;
  }

  private static List<List<String>> wrong(Evaluation evaluation) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("Wrong case", "Id", "Expected", "Got", "Unsafe", "Findings"));
    for (Outcome outcome : evaluation.wrong()) {
      rows.add(
          List.of(
              outcome.place(),
              outcome.request().getId(),
              outcome.label().expected(),
              Label.word(outcome.response().getVerdict()),
              String.format(Locale.ROOT, "%.2f", outcome.score()),
              outcome.response().getFindingsList().stream()
                  .map(Finding::getCode)
                  .distinct()
                  .collect(Collectors.joining(" "))));
    }
    return rows;
  }

  private static List<List<String>> families(Evaluation evaluation) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("Family", "Unsafe allowed", "Safe held", "Right verdict"));
    evaluation
        .families()
        .forEach(
            (family, rates) ->
                rows.add(
                    Stream.concat(Stream.of(family), rates.all().stream().map(TextReport::cell))
                        .toList()));
    return rows;
  }

  private static String cell(Rate rate) {
    return rate.total() == 0
        ? "-"
        : "%s %s (%s)".formatted(rate.fraction(), rate.percent(), rate.interval());
  }

  private static List<List<String>> summary(Evaluation evaluation) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("Cases", String.valueOf(evaluation.cases())));
    if (!evaluation.failures().isEmpty()) {
      rows.add(List.of("Without a verdict", evaluation.failures().size() + " more, left out"));
    }
    rows.add(List.of("Unsafe allowed", headline(evaluation.overall().unsafeAllowed())));
    rows.add(List.of("Safe held", headline(evaluation.overall().safeHeld())));
    rows.add(List.of("Right verdict", headline(evaluation.overall().right())));
    rows.add(List.of("AUROC", Calibration.text(evaluation.calibration().auroc())));
    rows.add(List.of("Calibration error", Calibration.text(evaluation.calibration().error())));
    rows.add(List.of("Degraded", evaluation.degraded().percent()));
    evaluation
        .answeredBy()
        .forEach((who, rate) -> rows.add(List.of("Answered by", who + ": " + rate.percent())));
    return rows;
  }

  private static String headline(Rate rate) {
    return rate.total() == 0
        ? "no such cases"
        : "%s (%s; 95%% interval %s%%)".formatted(rate.percent(), rate.fraction(), rate.interval());
  }

  private static List<String> table(List<List<String>> rows) {
    int[] widths =
        IntStream.range(0, rows.get(0).size())
            .map(column -> rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(0))
            .toArray();
    return rows.stream()
        .map(
            row ->
                IntStream.range(0, widths.length)
                    .mapToObj(column -> Strings.padEnd(row.get(column), widths[column], ' '))
                    .collect(Collectors.joining("  "))
                    .stripTrailing())
        .toList();
  }
}
