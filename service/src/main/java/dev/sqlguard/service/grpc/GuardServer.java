package dev.sqlguard.service.grpc;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.sqlguard.service.access.Authentication;
import dev.sqlguard.service.guard.Guard;
import dev.sqlguard.service.guard.Observer;
import dev.sqlguard.service.guard.Timer;
import dev.sqlguard.v1.GuardGrpc;
import io.grpc.BindableService;
import io.grpc.Context;
import io.grpc.Server;
import io.grpc.ServerBuilder;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.HealthStatusManager;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The gRPC server: the guard, health and reflection. */
public final class GuardServer implements AutoCloseable {
  /** The health name that is SERVING only while the model answers. */
  public static final String MODEL_HEALTH = "sqlguard.v1.Model";

  /** The health name that is NOT_SERVING while the audit log cannot be written. */
  public static final String AUDIT_HEALTH = "sqlguard.v1.Audit";

  /** Where an interceptor leaves the observer of a call's checks. */
  public static final Context.Key<Observer> OBSERVER =
      Context.keyWithDefault("observer", Observer.NONE);

  static final int MESSAGE_BYTES = 16 * 1024 * 1024;
  private static final int CALLS_PER_CONNECTION = 1024;
  private static final int PROBE_BYTES = 1024;
  private static final int PROBES_PER_CONNECTION = 16;
  private static final Duration PLAN_IDLE_LIMIT = Duration.ofMinutes(30);
  private static final Duration DRAIN = Duration.ofSeconds(10);

  private final HealthStatusManager health = new HealthStatusManager();
  private final Timer timer = new Timer("plan-timer");
  // Handlers only hand work on, so few threads do. Flow control bounds their queue.
  private final ExecutorService handlers =
      Executors.newFixedThreadPool(
          Math.max(2, Runtime.getRuntime().availableProcessors()),
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("grpc-%d").build());
  private final GuardService service;
  private final Server server;
  private final Optional<Server> probes;

  private GuardServer(
      Guard guard,
      Listening listening,
      Consumer<ServerBuilder<?>> instrument,
      Duration planIdleLimit) {
    service = new GuardService(guard, timer, planIdleLimit);
    guard.watchModel(up -> report(MODEL_HEALTH, up));
    // The empty name stays SERVING: it is for liveness, and a restart frees no disk.
    guard
        .audit()
        .watch(
            up -> {
              report(GuardGrpc.SERVICE_NAME, up);
              report(AUDIT_HEALTH, up);
            });
    NettyServerBuilder main =
        NettyServerBuilder.forAddress(listening.address())
            .intercept(new Authentication(listening.needsCertificate(), listening.tokens()))
            .executor(handlers)
            .addService(service)
            .addService(health.getHealthService())
            .addService(ProtoReflectionServiceV1.newInstance())
            .addService(olderReflection())
            .maxInboundMessageSize(MESSAGE_BYTES)
            .maxConcurrentCallsPerConnection(CALLS_PER_CONNECTION)
            // Pings find a caller that vanished without closing its connection.
            .keepAliveTime(1, TimeUnit.MINUTES)
            .permitKeepAliveTime(5, TimeUnit.SECONDS)
            .permitKeepAliveWithoutCalls(true);
    listening.tls().ifPresent(main::sslContext);
    // The grace is left endless, so an old connection takes no new call but finishes its plans.
    listening
        .connectionAge()
        .ifPresent(age -> main.maxConnectionAge(age.toMillis(), TimeUnit.MILLISECONDS));
    instrument.accept(main);
    server = main.build();
    probes =
        listening.healthPort().stream()
            .mapToObj(
                port -> probeServer(new InetSocketAddress(listening.address().getAddress(), port)))
            .findAny();
  }

  /** Starts serving in plain text, to anyone who can reach the address. */
  public static GuardServer start(Guard guard, InetSocketAddress address) throws IOException {
    return start(guard, Listening.open(address), builder -> {});
  }

  /**
   * Starts serving. The guard stays the caller's to close, after the server.
   *
   * @param instrument adds telemetry, outside authentication so that it sees refusals
   */
  public static GuardServer start(
      Guard guard, Listening listening, Consumer<ServerBuilder<?>> instrument) throws IOException {
    return new GuardServer(guard, listening, instrument, PLAN_IDLE_LIMIT).open();
  }

  static GuardServer start(Guard guard, InetSocketAddress address, Duration planIdleLimit)
      throws IOException {
    return new GuardServer(guard, Listening.open(address), builder -> {}, planIdleLimit).open();
  }

  private void report(String name, boolean up) {
    health.setStatus(name, up ? ServingStatus.SERVING : ServingStatus.NOT_SERVING);
  }

  private GuardServer open() throws IOException {
    try {
      server.start();
      if (probes.isPresent()) {
        probes.get().start();
      }
    } catch (IOException e) {
      close();
      throw e;
    }
    return this;
  }

  // On the transport's threads, so that a probe does not queue behind checks.
  private Server probeServer(InetSocketAddress address) {
    return NettyServerBuilder.forAddress(address)
        .directExecutor()
        .addService(health.getHealthService())
        .maxInboundMessageSize(PROBE_BYTES)
        .maxConcurrentCallsPerConnection(PROBES_PER_CONNECTION)
        .maxConnectionIdle(1, TimeUnit.MINUTES)
        .build();
  }

  // Python's reflection client, among others, still speaks only v1alpha.
  @SuppressWarnings("deprecation")
  private static BindableService olderReflection() {
    return io.grpc.protobuf.services.ProtoReflectionService.newInstance();
  }

  public int port() {
    return server.getPort();
  }

  public Optional<Integer> healthPort() {
    return probes.map(Server::getPort);
  }

  public void awaitTermination() throws InterruptedException {
    server.awaitTermination();
  }

  int callsUnderWay() {
    return service.callsUnderWay();
  }

  /** Reports NOT_SERVING, refuses new calls, and gives those under way ten seconds to finish. */
  @Override
  public void close() {
    if (server.isShutdown()) {
      return;
    }
    health.enterTerminalState();
    server.shutdown();
    try {
      if (!server.awaitTermination(DRAIN.toMillis(), TimeUnit.MILLISECONDS)) {
        server.shutdownNow().awaitTermination(1, TimeUnit.SECONDS);
      }
    } catch (InterruptedException e) {
      server.shutdownNow();
      Thread.currentThread().interrupt();
    }
    probes.ifPresent(Server::shutdownNow);
    timer.close();
    handlers.shutdown();
  }
}
