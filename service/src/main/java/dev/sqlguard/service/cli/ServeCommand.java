package dev.sqlguard.service.cli;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import dev.sqlguard.service.config.Policy;
import dev.sqlguard.service.grpc.GuardServer;
import dev.sqlguard.service.grpc.Listening;
import dev.sqlguard.service.guard.Guard;
import dev.sqlguard.service.guard.Oversight;
import dev.sqlguard.service.guard.Settings;
import dev.sqlguard.service.telemetry.Telemetry;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.logging.Level;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code sqlguard serve}. */
@Command(name = "serve", description = "Run the gRPC server.", sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class ServeCommand implements Callable<Integer> {
  private static final Logger LOG = LoggerFactory.getLogger(ServeCommand.class);
  // Held here, since java.util.logging forgets the level of a logger that nobody holds.
  private static final java.util.logging.Logger TRANSPORT_LOG =
      java.util.logging.Logger.getLogger("io.grpc.netty.shaded.io.grpc.netty");

  @Spec private CommandSpec spec;

  @Mixin final ListenOptions listen = new ListenOptions();

  @Option(
      names = "--budget-ms",
      paramLabel = "N",
      description =
          "The time for one check, before strict rules answer. Default: ${DEFAULT-VALUE}.")
  private int budgetMillis = Settings.DEFAULT_BUDGET_MS;

  @Option(
      names = "--observe-only",
      description = "Give true verdicts, but tell callers that they are not enforced.")
  private boolean observeOnly;

  @Mixin final AuditOptions audit = new AuditOptions();
  @Mixin final ModelOptions model = new ModelOptions();
  @Mixin final PolicyOptions policy = new PolicyOptions();

  @Override
  public Integer call() throws InterruptedException {
    if (budgetMillis < 1) {
      throw new UsageException("--budget-ms must be at least 1");
    }
    Listening listening = listen.listening();
    // It warns, with a stack trace, whenever a caller hangs up or sends too much.
    TRANSPORT_LOG.setLevel(Level.SEVERE);
    Policy loaded = policy.load();
    Oversight oversight = new Oversight(observeOnly, audit.open());
    Telemetry telemetry = telemetry();
    Settings settings = Settings.DEFAULT.withBudget(Duration.ofMillis(budgetMillis));
    Guard guard = new Guard(model.load(), settings, loaded, oversight);
    guard.warmUp();
    GuardServer server = start(guard, listening, telemetry);
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> stop(server, guard, telemetry), "shutdown"));
    if (!guard.enforced()) {
      LOG.warn("observe-only: callers are told that no verdict is enforced");
    }
    announce(listening, server);
    server.awaitTermination();
    return 0;
  }

  private static Telemetry telemetry() {
    try {
      return Telemetry.from(System.getenv());
    } catch (IllegalArgumentException e) {
      throw new UsageException("cannot start what OTEL_* asks for: " + e.getMessage(), e);
    }
  }

  private static GuardServer start(Guard guard, Listening listening, Telemetry telemetry) {
    try {
      return GuardServer.start(guard, listening, server -> telemetry.instrument(server, guard));
    } catch (IOException e) {
      guard.close();
      telemetry.close();
      String ports = at(listening, listening.address().getPort());
      if (listening.healthPort().isPresent()) {
        ports += " and " + at(listening, listening.healthPort().getAsInt());
      }
      throw new UsageException(
          "cannot listen on " + ports + ": " + Throwables.getRootCause(e).getMessage(), e);
    }
  }

  private void announce(Listening listening, GuardServer server) {
    LOG.info(
        "listening on {}{}{}",
        at(listening, server.port()),
        listening.needsCertificate() ? ", mutual TLS" : listening.tls().isPresent() ? ", TLS" : "",
        listening.tokens().isPresent() ? ", tokens" : "");
    server.healthPort().ifPresent(port -> LOG.info("health checks on {}", at(listening, port)));
    PrintWriter out = spec.commandLine().getOut();
    if (listening.address().getPort() == 0) {
      out.println(server.port());
    }
    if (listening.healthPort().equals(OptionalInt.of(0))) {
      server.healthPort().ifPresent(out::println);
    }
    out.flush();
  }

  private static String at(Listening listening, int port) {
    return HostAndPort.fromParts(listening.address().getHostString(), port).toString();
  }

  private static void stop(GuardServer server, Guard guard, Telemetry telemetry) {
    LOG.info("finishing the calls under way");
    server.close();
    guard.close();
    telemetry.close();
  }
}
