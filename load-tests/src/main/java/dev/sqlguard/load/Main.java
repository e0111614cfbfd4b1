package dev.sqlguard.load;

import dev.sqlguard.inference.BarePasses;
import dev.sqlguard.load.drive.Clock;
import dev.sqlguard.load.report.Chart;
import dev.sqlguard.load.report.JsonReport;
import dev.sqlguard.load.report.Results;
import dev.sqlguard.load.report.Target;
import dev.sqlguard.load.report.Targets;
import dev.sqlguard.load.report.TextReport;
import dev.sqlguard.load.requests.Corpus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs the phases one after another, and reports. */
@Command(
    name = "load-tests/run",
    description =
        "Measures sqlguard's speed, and holds it to its targets. See docs/performance.md.",
    footer = "%nWith --jmh first, it runs the microbenchmarks and takes JMH's options instead.",
    sortOptions = false,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:No target that was measured is missed.",
      "1:A target is missed.",
      "2:Bad options, or a phase failed."
    })
public final class Main implements Callable<Integer> {
  private static final int MISSED = 1;
  private static final int FAILED = 2;

  @Mixin final Options options = new Options();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  public static void main(String[] args) {
    // First of all: this keeps DJL from calling the cloud metadata address.
    BarePasses.configureEngine();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> ProcessHandle.current().descendants().forEach(ProcessHandle::destroy)));
    System.exit(
        new CommandLine(new Main())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExecutionExceptionHandler(
                (failure, line, parsed) -> {
                  boolean misuse = failure instanceof IllegalArgumentException;
                  Bench.progress(
                      misuse ? String.valueOf(failure.getMessage()) : failure.toString());
                  return FAILED;
                })
            .execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    options.validate();
    long start = Clock.SYSTEM.now();
    Results results = new Results();
    Machine.describe(results.setting());
    Bench bench =
        new Bench(options, Corpus.read(options.cases, options.data, options.seed), results);
    Files.createDirectories(options.out);
    Files.deleteIfExists(bench.log());
    describe(bench);

    Set<Phase> left = new HashSet<>(options.phases());
    // A machine's speed drifts, so figures that make a ratio are taken close together.
    Step comparisons =
        it -> {
          attempt(left.remove(Phase.LIMIT), "limit", LimitPhase::run, it);
          attempt(left.remove(Phase.FILE), "check on a file", CommandPhases::file, it);
          attempt(left.remove(Phase.BASELINE), "baseline", BaselinePhase::run, it);
        };
    boolean served = left.stream().anyMatch(Phase::needsServer);
    attempt(served, "server", it -> ServerPhases.run(it, comparisons), bench);
    comparisons.run(bench);
    attempt(left.remove(Phase.STARTUP), "one-case check", CommandPhases::startUp, bench);
    attempt(left.remove(Phase.GATES), "SQL gates", GatesPhase::run, bench);
    results.setting().put("Took", TextReport.number(Clock.SYSTEM.secondsSince(start)) + " s");

    boolean judged = !options.quick && options.target().isEmpty();
    List<Target> targets = judged ? Targets.judge(results) : List.of();
    report(results, targets);
    if (!results.failures().isEmpty()) {
      return FAILED;
    }
    return targets.stream().anyMatch(Target::fails) ? MISSED : 0;
  }

  private void describe(Bench bench) throws IOException {
    Map<String, String> setting = bench.results().setting();
    if (options.target().isPresent()) {
      setting.put("Target", options.target().get() + "; the lines above are the generator's");
    } else {
      // If the launcher has to build, it does so now, outside any timing.
      try (Child child = bench.start(options.sqlguard("--version"))) {
        setting.put("Version", child.line());
      }
      if (!options.serveArgs.isEmpty() || !options.checkArgs.isEmpty()) {
        setting.put("Arguments", "serve " + options.serveArgs + ", check " + options.checkArgs);
      }
    }
    List<String> cascade = BarePasses.labels(options.models);
    bench.results().cascade().addAll(cascade);
    if (options.target().isEmpty()) {
      setting.put("Models", String.join(", ", cascade) + "; precision " + options.precision);
    }
    Corpus corpus = bench.corpus();
    setting.put(
        "Requests",
        "%d written cases, %d held out, %d public pairs; --seed %d --seconds %s"
            .formatted(
                corpus.written().size(),
                corpus.heldOut().size(),
                corpus.pairs().size(),
                options.seed,
                TextReport.number(options.seconds())));
  }

  /** A phase that fails costs only its own figures. */
  private static void attempt(boolean wanted, String name, Step step, Bench bench)
      throws InterruptedException {
    if (!wanted) {
      return;
    }
    Bench.progress(name);
    try {
      step.run(bench);
    } catch (IOException | RuntimeException | LinkageError e) {
      Bench.progress(name + " failed: " + e);
      bench.results().failures().add(name + ": " + e);
    }
  }

  private void report(Results results, List<Target> targets) throws IOException {
    String text = TextReport.of(results, targets);
    System.out.print(text);
    Files.writeString(options.out.resolve("results.txt"), text);
    Files.writeString(options.out.resolve("results.json"), JsonReport.of(results, targets));
    Path picture = options.out.resolve("latency.svg");
    Optional<String> chart = Chart.of(results);
    if (chart.isPresent()) {
      Files.writeString(picture, chart.get());
    } else {
      Files.deleteIfExists(picture);
    }
    Bench.progress("the results are in " + options.out);
  }
}
