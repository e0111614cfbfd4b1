package dev.sqlguard.service.grpc;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sqlguard.service.guard.Guard;
import dev.sqlguard.service.guard.Settings;
import dev.sqlguard.v1.GuardGrpc;
import io.grpc.ManagedChannel;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** A server on a loopback socket, with a client. */
final class Rig implements AutoCloseable {
  /** Times that a busy machine does not run into. */
  static final Settings PATIENT =
      new Settings(
          Duration.ofSeconds(60),
          Duration.ofSeconds(60),
          Duration.ofSeconds(60),
          Duration.ofMillis(100));

  final Guard guard;
  final GuardServer server;
  final ManagedChannel channel;

  Rig(FakeModel model, Settings settings) throws IOException {
    this(new Guard(Optional.of(model), settings), Duration.ofMinutes(1));
    guard.warmUp();
  }

  Rig(Guard guard, Duration planIdleLimit) throws IOException {
    this.guard = guard;
    server = GuardServer.start(guard, loopback(0), planIdleLimit);
    channel = connect(server.port()).build();
  }

  static InetSocketAddress loopback(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  static NettyChannelBuilder connect(int port) {
    return NettyChannelBuilder.forAddress(loopback(port)).usePlaintext();
  }

  GuardGrpc.GuardBlockingStub stub() {
    return GuardGrpc.newBlockingStub(channel).withDeadlineAfter(120, SECONDS);
  }

  GuardGrpc.GuardFutureStub futures() {
    return GuardGrpc.newFutureStub(channel).withDeadlineAfter(120, SECONDS);
  }

  boolean serving(String name) {
    return HealthGrpc.newBlockingStub(channel)
            .check(HealthCheckRequest.newBuilder().setService(name).build())
            .getStatus()
        == ServingStatus.SERVING;
  }

  static void await(String what, BooleanSupplier condition) {
    for (int i = 0; i < 6000; i++) {
      if (condition.getAsBoolean()) {
        return;
      }
      pause(10);
    }
    assertThat(condition.getAsBoolean()).as(what).isTrue();
  }

  static void pause(int millis) {
    Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(millis));
  }

  @Override
  public void close() {
    channel.shutdownNow();
    server.close();
    guard.close();
  }
}
