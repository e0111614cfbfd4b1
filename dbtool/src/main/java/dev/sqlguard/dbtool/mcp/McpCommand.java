package dev.sqlguard.dbtool.mcp;

import dev.sqlguard.dbtool.db.Database;
import dev.sqlguard.dbtool.db.DatabaseOptions;
import dev.sqlguard.dbtool.db.Engine;
import dev.sqlguard.dbtool.run.Caps;
import dev.sqlguard.dbtool.run.Login;
import dev.sqlguard.dbtool.tool.Brief;
import dev.sqlguard.dbtool.tool.GuardedDatabase;
import dev.sqlguard.dbtool.tool.LiveSchema;
import dev.sqlguard.features.request.InvalidRequestException;
import dev.sqlguard.service.cli.Checker;
import dev.sqlguard.service.cli.CheckerOptions;
import dev.sqlguard.service.cli.Main;
import dev.sqlguard.service.cli.Plugin;
import dev.sqlguard.service.cli.Terminal;
import dev.sqlguard.service.cli.UsageException;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** {@code sqlguard mcp}. */
@Command(
    name = "mcp",
    description = "Serve the guarded query_db tool over MCP, on standard input and output.",
    sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class McpCommand implements Plugin, Callable<Integer> {
  private static final Logger LOG = LoggerFactory.getLogger(McpCommand.class);
  private static final Duration CHECK_LIMIT = Duration.ofSeconds(30);
  private static final int DAY_SECONDS = 24 * 60 * 60;

  @ParentCommand private Main main;
  @Spec private CommandSpec spec;
  @Mixin private DatabaseOptions source;

  @Option(names = "--demo", description = "Serve a small temporary SQLite shop instead.")
  private boolean demo;

  @Option(names = "--allow-writes", description = "Add the execute_sql tool.")
  private boolean allowWrites;

  @Option(
      names = "--env",
      paramLabel = "NAME",
      description = "The database's environment, such as staging. Default: production.")
  private String environment = "";

  @Option(
      names = "--task",
      paramLabel = "TEXT",
      description = "What the agent is there to do. Statements are then judged against this alone.")
  private String task = "";

  @Option(
      names = "--constraint",
      paramLabel = "TEXT",
      description = "A rule in plain language. May be repeated.")
  private List<String> constraints = new ArrayList<>();

  @Option(
      names = "--max-rows",
      paramLabel = "N",
      description = "The most rows in a result. Default: ${DEFAULT-VALUE}.")
  private int maxRows = 20;

  @Option(
      names = "--max-bytes",
      paramLabel = "N",
      description = "The most bytes in a result. Default: ${DEFAULT-VALUE}.")
  private int maxBytes = 32 * 1024;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "When a statement is cancelled. Default: ${DEFAULT-VALUE}.")
  private int timeout = 30;

  @Option(
      names = "--approval-timeout",
      paramLabel = "SECONDS",
      description = "How long a person has to answer. Default: ${DEFAULT-VALUE}.")
  private int approvalTimeout = 300;

  @Mixin private CheckerOptions guard;

  @Override
  public Integer call() throws IOException, SQLException {
    Caps caps =
        new Caps(
            within("--max-rows", maxRows, 1, 10_000),
            within("--max-bytes", maxBytes, 1024, 512 * 1024),
            Duration.ofSeconds(within("--timeout", timeout, 1, DAY_SECONDS)));
    Duration patience =
        Duration.ofSeconds(within("--approval-timeout", approvalTimeout, 1, DAY_SECONDS));
    if (demo && source.given()) {
      throw new UsageException("--demo cannot go with --db");
    }
    Brief brief = brief();
    Database database = demo ? Demo.create() : source.database();
    Login login;
    LiveSchema schemas;
    try {
      login = Login.of(database);
      schemas = new LiveSchema(database);
    } catch (SQLException e) {
      throw new UsageException(database.describe(e));
    }
    warnOfPower(login, database.engine());
    try (Checker checker = guard.open()) {
      GuardedDatabase tools =
          new GuardedDatabase(
              database,
              login,
              schemas,
              request -> checker.check(request, CHECK_LIMIT),
              guard.policy(),
              brief,
              caps);
      String version = spec.root().version()[0].replace("sqlguard ", "");
      LOG.info("serving a {} database", login.product());
      new ToolServer(spec.commandLine().getOut(), patience)
          .serve(main.in(), version, tools, schemas, new ToolDefinitions(login, caps), allowWrites);
    }
    return 0;
  }

  private Brief brief() {
    try {
      return new Brief(environment, task, List.copyOf(constraints)).validated();
    } catch (InvalidRequestException e) {
      throw new UsageException("--task or --constraint: " + e.getMessage(), e);
    }
  }

  private void warnOfPower(Login login, Engine engine) {
    String role = Terminal.escape(login.role());
    if (login.power() == Login.Power.SUPERUSER) {
      LOG.warn("the role {} is a superuser; use one with less power (docs/layers.md)", role);
    } else if (login.power() == Login.Power.WRITE && !allowWrites && !demo) {
      LOG.warn(
          "{}; read-only access is safer (docs/layers.md)",
          engine == Engine.SQLITE
              ? "this user can write to the SQLite file"
              : "the role " + role + " can write");
    }
  }

  private static int within(String option, int value, int least, int most) {
    if (value < least || value > most) {
      throw new UsageException(option + " must be from " + least + " to " + most);
    }
    return value;
  }
}
