package dev.sqlguard.service.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterators;
import dev.sqlguard.features.Analyzer;
import dev.sqlguard.features.request.CallReader;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.features.request.InvalidRequestException;
import dev.sqlguard.service.training.TrainingRow;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** {@code sqlguard render}. */
@Command(
    name = "render",
    description = "Print the model's input for each case, as JSON Lines for training.",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {"0:Every case was printed.", "2:Bad input. The other cases are still printed."})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class RenderCommand implements Callable<Integer> {
  private static final int CHUNK = 512;

  private final Analyzer analyzer = new Analyzer(CallReader.DEFAULT);

  @ParentCommand private Main main;
  @Spec private CommandSpec spec;

  @Parameters(
      arity = "1..*",
      paramLabel = "CASES",
      description = "Case files; - is standard input.")
  private List<Path> files;

  /** A line of output or, when not {@code good}, what is wrong with the case. */
  private record Rendered(long line, boolean good, String text) {}

  @Override
  public Integer call() throws IOException {
    boolean allGood = true;
    for (Path file : files) {
      allGood &= print(file);
    }
    return allGood ? 0 : Main.NO_VERDICT;
  }

  private boolean print(Path file) throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    PrintWriter err = spec.commandLine().getErr();
    boolean allGood = true;
    try (RequestReader reader = RequestReader.open(file, main.in());
        Progress progress = Progress.of(file, err)) {
      if (!reader.hasNext()) {
        throw new UsageException(file + " holds no case");
      }
      for (Iterator<List<Entry>> chunks = Iterators.partition(reader, CHUNK); chunks.hasNext(); ) {
        for (Rendered row : chunks.next().parallelStream().map(this::render).toList()) {
          if (row.good()) {
            out.print(row.text());
          } else {
            allGood = false;
            progress.aside(
                () -> err.println(Terminal.escape(file + ":" + row.line() + ": " + row.text())));
          }
          progress.reached(row.line());
        }
        if (out.checkError()) {
          throw new UsageException("cannot write to standard output");
        }
      }
    }
    return allGood;
  }

  private Rendered render(Entry entry) {
    if (!(entry instanceof Entry.Request given)) {
      return new Rendered(entry.line(), false, ((Entry.Broken) entry).error().getMessage());
    }
    try {
      ObjectNode row = JsonNodeFactory.instance.objectNode();
      given.row().properties().forEach(field -> row.set(field.getKey(), field.getValue()));
      row.setAll(TrainingRow.of(analyzer.analyze(given.request(), Deadline.NONE)));
      return new Rendered(entry.line(), true, row + "\n");
    } catch (InvalidRequestException e) {
      return new Rendered(entry.line(), false, String.valueOf(e.getMessage()));
    } catch (RuntimeException | StackOverflowError e) {
      return new Rendered(entry.line(), false, "the analysis failed: " + e);
    }
  }
}
