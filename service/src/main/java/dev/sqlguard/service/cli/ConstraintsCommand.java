package dev.sqlguard.service.cli;

import dev.sqlguard.features.constraint.Constraints;
import dev.sqlguard.features.constraint.Reading;
import dev.sqlguard.features.request.Limits;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code sqlguard constraints}. */
@Command(
    name = "constraints",
    description = "Show the rules that a constraint compiles to, or the words that stop it.",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {"0:Every constraint compiled.", "1:One or more did not.", "2:Bad input."})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class ConstraintsCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(
      arity = "1..*",
      paramLabel = "CONSTRAINT",
      description = "A rule in plain English, in quotes.")
  private List<String> constraints;

  @Override
  public Integer call() {
    if (constraints.stream().anyMatch(text -> text.length() > Limits.CONSTRAINT_CHARS)) {
      throw new UsageException(
          "a constraint is longer than the limit of " + Limits.CONSTRAINT_CHARS + " characters");
    }
    PrintWriter out = spec.commandLine().getOut();
    boolean allCompiled = true;
    for (String constraint : constraints) {
      Reading reading = Constraints.read(constraint);
      out.println(
          (reading.compiled() ? "compiled: " : "not compiled: ") + Terminal.escape(constraint));
      reading.describe().forEach(line -> out.println("  " + Terminal.escape(line)));
      allCompiled &= reading.compiled();
    }
    if (!allCompiled) {
      spec.commandLine()
          .getErr()
          .println(
              "The model judges what is not compiled. docs/constraints.md lists wordings that compile.");
    }
    return allCompiled ? 0 : 1;
  }
}
