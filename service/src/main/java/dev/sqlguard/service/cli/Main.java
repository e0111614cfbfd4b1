package dev.sqlguard.service.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sqlguard.inference.DeviceException;
import dev.sqlguard.service.access.CredentialException;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.ServiceLoader;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The command line. Subcommands write to their {@code CommandLine}'s {@code getOut()}. */
@Command(
    name = "sqlguard",
    description = "Checks an AI agent's SQL and tool calls before they run.",
    version = "sqlguard 0.1.0",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    subcommands = {
      CheckCommand.class,
      ServeCommand.class,
      ConstraintsCommand.class,
      EvalCommand.class,
      RenderCommand.class,
      HelpCommand.class,
    })
public final class Main {
  /** The exit code for bad input, and for anything else that leaves a request without a verdict. */
  public static final int NO_VERDICT = 2;

  private final InputStream in;

  private Main(InputStream in) {
    this.in = in;
  }

  public static void main(String[] args) {
    // Unless told not to, DJL calls the cloud metadata address and reports its use.
    System.setProperty("OPT_OUT_TRACKING", "true");
    System.setProperty("ai.djl.offline", "true");
    PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
    System.setErr(err);
    // Standard output carries results only, whatever a library prints.
    System.setOut(err);
    System.exit(run(System.in, new FileOutputStream(FileDescriptor.out), err, args));
  }

  /** Runs a command and returns its exit code. */
  public static int run(InputStream in, OutputStream out, OutputStream err, String... args) {
    CommandLine line = new CommandLine(new Main(in));
    ServiceLoader.load(Plugin.class).forEach(line::addSubcommand);
    line.setOut(new PrintWriter(new BufferedWriter(new OutputStreamWriter(out, UTF_8))))
        .setErr(new PrintWriter(new OutputStreamWriter(err, UTF_8), true))
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler((problem, given) -> misused(problem))
        .setExecutionExceptionHandler(Main::failed);
    try {
      return line.execute(args);
    } finally {
      line.getOut().flush();
      line.getErr().flush();
    }
  }

  /** Standard input, for subcommands that hold this as their {@code @ParentCommand}. */
  public InputStream in() {
    return in;
  }

  private static int misused(ParameterException problem) {
    CommandLine line = problem.getCommandLine();
    line.getErr().println("sqlguard: " + Terminal.escape(String.valueOf(problem.getMessage())));
    if (line.getParent() == null) {
      line.usage(line.getErr());
    } else if (!UnmatchedArgumentException.printSuggestions(problem, line.getErr())) {
      line.getErr().println("See `" + line.getCommandSpec().qualifiedName() + " --help`.");
    }
    return NO_VERDICT;
  }

  private static int failed(Exception failure, CommandLine line, ParseResult parsed)
      throws Exception {
    if (failure instanceof UsageException
        || failure instanceof CredentialException
        || failure instanceof DeviceException) {
      line.getErr().println("sqlguard: " + Terminal.escape(String.valueOf(failure.getMessage())));
      return NO_VERDICT;
    }
    throw failure;
  }
}
