package dev.sqlguard.service.grpc;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.sqlguard.service.guard.Guard;
import dev.sqlguard.service.guard.Timer;
import dev.sqlguard.v1.GuardGrpc;
import io.grpc.BindableService;
import io.grpc.Server;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.HealthStatusManager;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** The gRPC server: the guard, health and reflection. */
public final class GuardServer implements AutoCloseable {
  /** The health name that is SERVING only while the model answers. */
  public static final String MODEL_HEALTH = "sqlguard.v1.Model";

  static final int MESSAGE_BYTES = 16 * 1024 * 1024;
  private static final int CALLS_PER_CONNECTION = 1024;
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

  private GuardServer(Guard guard, InetSocketAddress address, Duration planIdleLimit) {
    service = new GuardService(guard, timer, planIdleLimit);
    health.setStatus(GuardGrpc.SERVICE_NAME, ServingStatus.SERVING);
    guard.watchModel(
        up ->
            health.setStatus(MODEL_HEALTH, up ? ServingStatus.SERVING : ServingStatus.NOT_SERVING));
    server =
        NettyServerBuilder.forAddress(address)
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
            .permitKeepAliveWithoutCalls(true)
            .build();
  }

  /** Starts serving. The guard stays the caller's to close, after the server. */
  public static GuardServer start(Guard guard, InetSocketAddress address) throws IOException {
    return start(guard, address, PLAN_IDLE_LIMIT);
  }

  static GuardServer start(Guard guard, InetSocketAddress address, Duration planIdleLimit)
      throws IOException {
    GuardServer started = new GuardServer(guard, address, planIdleLimit);
    try {
      started.server.start();
    } catch (IOException e) {
      started.close();
      throw e;
    }
    return started;
  }

  // Python's reflection client, among others, still speaks only v1alpha.
  @SuppressWarnings("deprecation")
  private static BindableService olderReflection() {
    return io.grpc.protobuf.services.ProtoReflectionService.newInstance();
  }

  public int port() {
    return server.getPort();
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
    timer.close();
    handlers.shutdown();
  }
}
