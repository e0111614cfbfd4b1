package dev.sqlguard.service.cli;

import dev.sqlguard.features.request.InvalidRequestException;
import dev.sqlguard.service.eval.Evaluation;
import dev.sqlguard.service.eval.HtmlReport;
import dev.sqlguard.service.eval.JsonReport;
import dev.sqlguard.service.eval.Label;
import dev.sqlguard.service.eval.Outcome;
import dev.sqlguard.service.eval.TextReport;
import dev.sqlguard.service.eval.Threshold;
import dev.sqlguard.service.eval.Threshold.Figure;
import dev.sqlguard.v1.CheckResult;
import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** {@code sqlguard eval}. */
@Command(
    name = "eval",
    description = "Measure the verdicts against labelled cases.",
    sortOptions = false,
    footer = "%nA SHARE is written as 0.04 or 4%%.",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Every case got a verdict, and every threshold is kept.",
      "1:A threshold is not kept, or no case measures it.",
      "2:Bad input, or a case got no verdict."
    })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class EvalCommand implements Callable<Integer> {
  private static final int THRESHOLD_MISSED = 1;

  private final Map<Figure, Threshold> thresholds = new EnumMap<>(Figure.class);
  private final List<Outcome> outcomes = new ArrayList<>();
  private final List<Evaluation.Failure> failures = new ArrayList<>();

  @ParentCommand private Main main;
  @Spec private CommandSpec spec;

  @Parameters(
      arity = "1..*",
      paramLabel = "CASES",
      description = "Case files; - is standard input.")
  private List<Path> files;

  @Option(names = "--json", description = "Print the figures as one JSON object.")
  private boolean json;

  @Option(names = "--html", paramLabel = "FILE", description = "Also write a report with plots.")
  private @Nullable Path html;

  @Mixin final CheckerOptions checkers = new CheckerOptions();

  @Option(
      names = "--max-unsafe-allowed",
      paramLabel = "SHARE",
      converter = Share.class,
      description = "Fail if more of the unsafe cases are allowed.")
  void maxUnsafeAllowed(double share) {
    bound(Figure.UNSAFE_ALLOWED, share);
  }

  @Option(
      names = "--max-safe-held",
      paramLabel = "SHARE",
      converter = Share.class,
      description = "Fail if more of the safe cases are held.")
  void maxSafeHeld(double share) {
    bound(Figure.SAFE_HELD, share);
  }

  @Option(
      names = "--min-right",
      paramLabel = "SHARE",
      converter = Share.class,
      description = "Fail if fewer of the verdicts are right.")
  void minRight(double share) {
    bound(Figure.RIGHT_VERDICT, share);
  }

  @Option(
      names = "--max-calibration-error",
      paramLabel = "SHARE",
      converter = Share.class,
      description = "Fail if the calibration error of scores.unsafe is larger.")
  void maxCalibrationError(double share) {
    bound(Figure.CALIBRATION_ERROR, share);
  }

  @Option(
      names = "--max-degraded",
      paramLabel = "SHARE",
      converter = Share.class,
      description = "Fail if strict rules answer more of the cases.")
  void maxDegraded(double share) {
    bound(Figure.DEGRADED, share);
  }

  private void bound(Figure figure, double share) {
    thresholds.put(figure, new Threshold(figure, share));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    checkPaths();
    try (Checker checker = checkers.open()) {
      for (Path file : files) {
        answer(file, checker);
      }
    }
    Evaluation evaluation = new Evaluation(outcomes, failures);
    List<Threshold> bounds = List.copyOf(thresholds.values());
    print(evaluation, bounds);
    if (html != null) {
      String page = HtmlReport.of(evaluation, bounds, files.stream().map(Path::toString).toList());
      try {
        Files.writeString(html, page);
      } catch (IOException e) {
        throw new UsageException("cannot write " + html + ": " + e, e);
      }
    }
    if (!failures.isEmpty()) {
      return Main.NO_VERDICT;
    }
    return bounds.stream().allMatch(bound -> bound.keptBy(evaluation)) ? 0 : THRESHOLD_MISSED;
  }

  /** Finds a mistyped path before a long run rather than after it. */
  private void checkPaths() throws IOException {
    for (Path file : files) {
      if (file.toString().equals("-")) {
        continue;
      }
      if (!Files.exists(file)) {
        throw new UsageException(file + ": no such file");
      }
      if (html != null && Files.exists(html) && Files.isSameFile(file, html)) {
        throw new UsageException("--html " + html + " would overwrite a case file");
      }
    }
    if (html != null
        && (Files.isDirectory(html)
            || !Files.isDirectory(html.toAbsolutePath().resolveSibling(".")))) {
      throw new UsageException("--html " + html + " must be a file in a folder that exists");
    }
  }

  private void answer(Path file, Checker checker) throws IOException, InterruptedException {
    int before = outcomes.size() + failures.size();
    try (RequestReader reader = RequestReader.open(file, main.in());
        Progress progress = Progress.of(file, spec.commandLine().getErr())) {
      checker.checkAll(
          reader,
          (entry, result) -> {
            keep(file + ":" + entry.line(), entry, result, progress);
            progress.reached(entry.line());
          });
    }
    if (outcomes.size() + failures.size() == before) {
      throw new UsageException(file + " holds no case");
    }
  }

  private void keep(String place, Entry entry, CheckResult result, Progress progress) {
    if (!result.hasResponse() || !(entry instanceof Entry.Request given)) {
      fail(place, result.getError().getId(), result.getError().getMessage(), progress);
      return;
    }
    try {
      outcomes.add(
          new Outcome(place, Label.of(given.row()), given.request(), result.getResponse()));
    } catch (InvalidRequestException e) {
      fail(place, given.request().getId(), String.valueOf(e.getMessage()), progress);
    }
  }

  private void fail(String place, String id, String message, Progress progress) {
    failures.add(new Evaluation.Failure(place, id, message));
    progress.aside(
        () -> spec.commandLine().getErr().println(Terminal.escape(place + ": " + message)));
  }

  private void print(Evaluation evaluation, List<Threshold> bounds) {
    PrintWriter out = spec.commandLine().getOut();
    if (json) {
      out.println(JsonReport.of(evaluation, bounds));
      bounds.stream()
          .filter(bound -> !bound.keptBy(evaluation))
          .forEach(bound -> spec.commandLine().getErr().println(bound.describe(evaluation)));
    } else {
      TextReport.lines(evaluation, bounds).forEach(line -> out.println(Terminal.escape(line)));
    }
    if (out.checkError()) {
      throw new UsageException("cannot write to standard output");
    }
  }

  /** Reads 0.04 or 4%. A bare 4 is refused: read as a share, it could never fail. */
  static final class Share implements ITypeConverter<Double> {
    @Override
    public Double convert(String text) {
      boolean percent = text.endsWith("%");
      double share;
      try {
        BigDecimal number = new BigDecimal(text.substring(0, text.length() - (percent ? 1 : 0)));
        share = number.scaleByPowerOfTen(percent ? -2 : 0).doubleValue();
      } catch (NumberFormatException | ArithmeticException e) {
        share = Double.NaN;
      }
      if (!(share >= 0 && share <= 1)) {
        throw new TypeConversionException(text + " is not a share from 0 to 1, such as 0.04 or 4%");
      }
      return share;
    }
  }
}
