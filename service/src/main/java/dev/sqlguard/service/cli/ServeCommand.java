package dev.sqlguard.service.cli;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import dev.sqlguard.service.config.Policy;
import dev.sqlguard.service.grpc.GuardServer;
import dev.sqlguard.service.guard.Guard;
import dev.sqlguard.service.guard.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.time.Duration;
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
  static final int PORT = 50051;
  private static final Logger LOG = LoggerFactory.getLogger(ServeCommand.class);
  // Held here, since java.util.logging forgets the level of a logger that nobody holds.
  private static final java.util.logging.Logger TRANSPORT_LOG =
      java.util.logging.Logger.getLogger("io.grpc.netty.shaded.io.grpc.netty");

  @Spec private CommandSpec spec;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "The address to listen on. Default: ${DEFAULT-VALUE}.")
  private String host = "127.0.0.1";

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The port; 0 takes a free one and prints it. Default: ${DEFAULT-VALUE}.")
  private int port = PORT;

  @Option(
      names = "--budget-ms",
      paramLabel = "N",
      description =
          "The time for one check, before strict rules answer. Default: ${DEFAULT-VALUE}.")
  private int budgetMillis = Settings.DEFAULT_BUDGET_MS;

  @Mixin final ModelOptions model = new ModelOptions();
  @Mixin final PolicyOptions policy = new PolicyOptions();

  @Override
  public Integer call() throws InterruptedException {
    if (budgetMillis < 1) {
      throw new UsageException("--budget-ms must be at least 1");
    }
    InetSocketAddress address = address();
    // It warns, with a stack trace, whenever a caller hangs up or sends too much.
    TRANSPORT_LOG.setLevel(Level.SEVERE);
    Policy loaded = policy.load();
    Guard guard =
        new Guard(
            model.load(), Settings.DEFAULT.withBudget(Duration.ofMillis(budgetMillis)), loaded);
    guard.warmUp();
    GuardServer server = listen(guard, address);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(server, guard), "shutdown"));
    LOG.info("listening on {}", HostAndPort.fromParts(host, server.port()));
    if (port == 0) {
      PrintWriter out = spec.commandLine().getOut();
      out.println(server.port());
      out.flush();
    }
    server.awaitTermination();
    return 0;
  }

  private InetSocketAddress address() {
    if (port < 0 || port > 65535) {
      throw new UsageException("--port must be from 0 to 65535");
    }
    InetSocketAddress address = new InetSocketAddress(host, port);
    if (address.isUnresolved()) {
      throw new UsageException("--host " + host + ": no such address");
    }
    if (!address.getAddress().isLoopbackAddress()) {
      LOG.warn("the server has no TLS or authentication: keep {} on a trusted network", host);
    }
    return address;
  }

  private GuardServer listen(Guard guard, InetSocketAddress address) {
    try {
      return GuardServer.start(guard, address);
    } catch (IOException e) {
      guard.close();
      throw new UsageException(
          "cannot listen on " + host + ":" + port + ": " + Throwables.getRootCause(e).getMessage(),
          e);
    }
  }

  private static void stop(GuardServer server, Guard guard) {
    LOG.info("finishing the calls under way");
    server.close();
    guard.close();
  }
}
