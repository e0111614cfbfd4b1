package dev.sqlguard.service.cli;

import dev.sqlguard.v1.CheckResult;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** {@code sqlguard check}. */
@Command(
    name = "check",
    description = "Check requests from a file, from standard input or from flags.",
    sortOptions = false,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      " 0:Everything is allowed.",
      "10:The strictest verdict is ask.",
      "20:The strictest verdict is block.",
      " 2:Bad input, or a request got no verdict."
    })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class CheckCommand implements Callable<Integer> {
  @ParentCommand private Main main;
  @Spec private CommandSpec spec;

  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description = "One JSON object, an array, or JSON Lines. Default: standard input.")
  private @Nullable Path file;

  @Option(names = "--json", description = "Print one line of JSON for each request.")
  private boolean json;

  @Mixin final CaseOptions flags = new CaseOptions();
  @Mixin final CheckerOptions checkers = new CheckerOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Optional<Entry> single = flags.entry();
    if (single.isPresent()) {
      if (file != null) {
        throw new UsageException("give either FILE or --sql, not both");
      }
      return check(List.of(single.get()).iterator());
    }
    if (file == null && Boolean.getBoolean("sqlguard.terminal.in")) {
      spec.commandLine().getErr().println("Reading requests from the terminal; Ctrl-D ends them.");
    }
    try (RequestReader reader = RequestReader.open(file, main.in())) {
      return check(reader);
    }
  }

  private int check(Iterator<Entry> entries) throws IOException, InterruptedException {
    PrintWriter err = spec.commandLine().getErr();
    Tally tally = new Tally();
    try (Checker checker = checkers.open();
        Progress progress = Progress.of(file, err)) {
      checker.checkAll(entries, new Printer(tally, progress));
    }
    if (tally.total() == 0) {
      throw new UsageException("the input holds no request");
    }
    if (!json && tally.total() > 1) {
      spec.commandLine().getOut().println(tally);
    }
    flush();
    return tally.exitCode();
  }

  private void flush() {
    if (spec.commandLine().getOut().checkError()) {
      throw new UsageException("cannot write to standard output");
    }
  }

  private final class Printer implements Checker.Sink {
    private final Format format = json ? new JsonLines() : new PlainText(Terminal.colour());
    private final Tally tally;
    private final Progress progress;

    Printer(Tally tally, Progress progress) {
      this.tally = tally;
      this.progress = progress;
    }

    @Override
    public void accept(Entry entry, CheckResult result) {
      String text =
          result.hasResponse() && entry instanceof Entry.Request request
              ? format.response(request, result.getResponse())
              : format.error(entry, result.getError());
      tally.add(result);
      progress.reached(entry.line());
      Runnable printing =
          () -> {
            spec.commandLine().getOut().print(text);
            flush();
          };
      if (Boolean.getBoolean("sqlguard.terminal.out")) {
        progress.aside(printing);
      } else {
        printing.run();
      }
    }
  }
}
