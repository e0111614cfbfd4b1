package dev.sqlguard.load.report;

import com.google.common.base.Strings;
import dev.sqlguard.load.drive.Answers;
import dev.sqlguard.load.drive.Latency;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The results as plain tables. */
public final class TextReport {
  private static final String NONE = "-";

  private TextReport() {}

  public static String of(Results results, List<Target> targets) {
    StringBuilder text = new StringBuilder();
    results.setting().forEach((name, value) -> text.append(name + ": " + value + "\n"));
    text.append(runs(results)).append(figures(results)).append(targets(targets));
    results
        .runs()
        .forEach(
            (name, run) -> {
              if (run.answers().firstError() != null) {
                text.append("\nFirst error of " + name + ": " + run.answers().firstError());
              }
            });
    results.failures().forEach(failure -> text.append("\nFAILED " + failure));
    return text.toString().stripTrailing() + "\n";
  }

  /** Three significant digits, or all those before the point. */
  public static String number(double value) {
    if (!Double.isFinite(value)) {
      return NONE;
    }
    return Math.abs(value) >= 100
        ? String.format(Locale.ROOT, "%,.0f", value)
        : BigDecimal.valueOf(value).round(new MathContext(3)).stripTrailingZeros().toPlainString();
  }

  private static String runs(Results results) {
    List<List<String>> rows = new ArrayList<>();
    results.runs().forEach((name, run) -> rows.add(row(name, run, results.cascade())));
    return table(
        List.of(
            "Run",
            "Checks",
            "Whole/s",
            "Degraded",
            "Errors",
            "Reused",
            "Handed over",
            "p50 ms",
            "p90 ms",
            "p99 ms",
            "Max ms",
            "CPU ms",
            "Generator"),
        rows,
        Set.of(0));
  }

  private static List<String> row(String name, Run run, List<String> cascade) {
    Answers answers = run.answers();
    OptionalDouble handOver = answers.handOver(cascade);
    return List.of(
        name,
        number((double) answers.total()),
        number(run.wholePerSecond()),
        number((double) answers.degraded()),
        number((double) answers.errors()),
        number((double) answers.reused()),
        handOver.isPresent() ? percent(handOver.getAsDouble()) : NONE,
        cell(run.latency(), Latency::p50Ms),
        cell(run.latency(), Latency::p90Ms),
        cell(run.latency(), Latency::p99Ms),
        cell(run.latency(), Latency::maxMs),
        cell(run.cpu(), cpu -> 1000 * cpu.serverSeconds() / answers.total()),
        run.cpu() == null ? NONE : percent(run.cpu().generatorSeconds() / run.seconds()));
  }

  private static String figures(Results results) {
    List<List<String>> rows = new ArrayList<>();
    results
        .figures()
        .forEach((name, it) -> rows.add(List.of(name, number(it.value()), it.unit(), it.note())));
    return table(List.of("Figure", "Value", "Unit", "Note"), rows, Set.of(0, 2, 3));
  }

  private static String targets(List<Target> targets) {
    List<List<String>> rows = new ArrayList<>();
    for (Target target : targets) {
      rows.add(
          List.of(
              target.name(),
              cell(target, Target::value),
              words(target.side()) + " " + number(target.bound()),
              target.fails()
                  ? "MISSED"
                  : words(target.outcome()) + (target.required() ? "" : " (not required)")));
    }
    return table(List.of("Target", "Value", "Bound", "Outcome"), rows, Set.of(0, 2, 3));
  }

  private static String words(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  private static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }

  private static <T> String cell(@Nullable T holder, Function<T, @Nullable Double> value) {
    return Optional.ofNullable(holder).map(value).map(TextReport::number).orElse(NONE);
  }

  private static String table(List<String> head, List<List<String>> body, Set<Integer> toLeft) {
    if (body.isEmpty()) {
      return "";
    }
    List<List<String>> rows = new ArrayList<>(body);
    rows.add(0, head);
    int[] widths = new int[head.size()];
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], row.get(i).length());
      }
    }
    StringBuilder text = new StringBuilder("\n");
    for (List<String> row : rows) {
      List<String> cells = new ArrayList<>();
      for (int i = 0; i < widths.length; i++) {
        cells.add(
            toLeft.contains(i)
                ? Strings.padEnd(row.get(i), widths[i], ' ')
                : Strings.padStart(row.get(i), widths[i], ' '));
      }
      text.append(String.join("  ", cells).stripTrailing()).append('\n');
    }
    return text.toString();
  }
}
