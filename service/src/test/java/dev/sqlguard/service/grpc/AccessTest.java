package dev.sqlguard.service.grpc;

import static dev.sqlguard.service.grpc.Requests.READ;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlguard.service.access.Authority;
import dev.sqlguard.service.access.BearerToken;
import dev.sqlguard.service.access.Identity;
import dev.sqlguard.service.access.Tls;
import dev.sqlguard.service.access.Tokens;
import dev.sqlguard.service.config.Policy;
import dev.sqlguard.service.guard.Guard;
import dev.sqlguard.service.guard.Oversight;
import dev.sqlguard.v1.GuardGrpc;
import io.grpc.CallOptions;
import io.grpc.ChannelCredentials;
import io.grpc.CompositeChannelCredentials;
import io.grpc.ConnectivityState;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.Status.Code;
import io.grpc.StatusException;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.netty.shaded.io.grpc.netty.NettySslContextChannelCredentials;
import io.grpc.reflection.v1.ServerReflectionGrpc;
import io.grpc.reflection.v1.ServerReflectionRequest;
import io.grpc.stub.ClientCalls;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccessTest {
  private static final String TOKEN = "first-0123456789abcdef";
  private static final ChannelCredentials PLAIN = InsecureChannelCredentials.create();

  @TempDir Path folder;
  private final List<Identity> seen = new CopyOnWriteArrayList<>();
  private final List<ManagedChannel> channels = new ArrayList<>();
  private Authority authority;
  private Tls.KeyPair own;
  private Path tokens;
  private Guard guard;
  private GuardServer server;

  @BeforeEach
  void makeCredentials() throws Exception {
    authority = new Authority(folder.resolve("ours"));
    own = authority.issueRsa("server");
    tokens = Files.writeString(folder.resolve("tokens"), "agent: " + TOKEN);
  }

  @AfterEach
  void stop() {
    channels.forEach(ManagedChannel::shutdownNow);
    server.close();
    guard.close();
  }

  private void start(Optional<Tls> tls, boolean withTokens, Optional<Duration> age)
      throws Exception {
    Oversight noting =
        new Oversight(
            false,
            decision -> CompletableFuture.completedFuture(seen.add(decision.caller().identity())));
    guard = new Guard(Optional.empty(), Rig.PATIENT, Policy.NONE, noting);
    Optional<Tokens> accepted = Optional.of(tokens).filter(t -> withTokens).map(Tokens::accepted);
    server =
        GuardServer.start(
            guard, new Listening(Rig.loopback(0), tls, accepted, OptionalInt.of(0), age), b -> {});
  }

  private void startMutual(boolean withTokens) throws Exception {
    start(Optional.of(Tls.server(own, Optional.of(authority.file))), withTokens, Optional.empty());
  }

  private ChannelCredentials tls(Tls.KeyPair client) {
    return NettySslContextChannelCredentials.create(
        Tls.client(Optional.ofNullable(client), Optional.of(authority.file)));
  }

  private static ChannelCredentials with(String token, ChannelCredentials transport) {
    return CompositeChannelCredentials.create(transport, new BearerToken(() -> token));
  }

  private ManagedChannel connect(int port, ChannelCredentials credentials) {
    ManagedChannel channel =
        Grpc.newChannelBuilderForAddress("127.0.0.1", port, credentials).build();
    channels.add(channel);
    return channel;
  }

  private static <I> Code call(ManagedChannel channel, MethodDescriptor<I, ?> method, I request) {
    CallOptions options = CallOptions.DEFAULT.withDeadlineAfter(60, SECONDS);
    try {
      if (method.getType() == MethodDescriptor.MethodType.UNARY) {
        ClientCalls.blockingV2UnaryCall(channel, method, options, request);
        return Code.OK;
      }
      var call = ClientCalls.blockingBidiStreamingCall(channel, method, options);
      call.write(request);
      call.halfClose();
      assertThat(call.read()).isNotNull();
      return Code.OK;
    } catch (StatusException | InterruptedException e) {
      return Status.fromThrowable(e).getCode();
    }
  }

  @SuppressWarnings("deprecation") // The older reflection is still served.
  private List<Code> everyRpc(ChannelCredentials credentials) {
    ManagedChannel channel = connect(server.port(), credentials);
    return List.of(
        call(channel, GuardGrpc.getCheckMethod(), READ),
        call(channel, GuardGrpc.getCheckBatchMethod(), Requests.batch(1, READ)),
        call(channel, GuardGrpc.getCheckPlanMethod(), Requests.START),
        call(
            channel,
            ServerReflectionGrpc.getServerReflectionInfoMethod(),
            ServerReflectionRequest.newBuilder().setListServices("").build()),
        call(
            channel,
            io.grpc.reflection.v1alpha.ServerReflectionGrpc.getServerReflectionInfoMethod(),
            io.grpc.reflection.v1alpha.ServerReflectionRequest.newBuilder()
                .setListServices("")
                .build()));
  }

  private Code check(ChannelCredentials credentials) {
    ManagedChannel channel = connect(server.port(), credentials);
    Code code = call(channel, GuardGrpc.getCheckMethod(), READ);
    channel.shutdownNow();
    return code;
  }

  private Code health(int port, ChannelCredentials credentials) {
    return call(
        connect(port, credentials),
        HealthGrpc.getCheckMethod(),
        HealthCheckRequest.getDefaultInstance());
  }

  @Test
  void everyRpcButHealthNeedsTheToken() throws Exception {
    start(Optional.empty(), true, Optional.empty());
    assertThat(everyRpc(PLAIN)).containsOnly(Code.UNAUTHENTICATED);
    for (String wrong : List.of("", "agent", TOKEN + "0", TOKEN.substring(1))) {
      assertThat(everyRpc(with(wrong, PLAIN))).containsOnly(Code.UNAUTHENTICATED);
    }
    assertThat(seen).isEmpty();
    assertThat(everyRpc(with(TOKEN, PLAIN))).containsOnly(Code.OK);
    assertThat(health(server.port(), PLAIN)).isEqualTo(Code.OK);
  }

  @Test
  void everyRpcButHealthNeedsACertificateOfOurs() throws Exception {
    startMutual(false);
    Tls.KeyPair foreign = new Authority(folder.resolve("theirs")).issue("client");
    assertThat(everyRpc(tls(null))).containsOnly(Code.UNAUTHENTICATED);
    assertThat(everyRpc(tls(foreign))).doesNotContain(Code.OK);
    assertThat(everyRpc(tls(authority.issue("expired", -1)))).doesNotContain(Code.OK);
    assertThat(everyRpc(PLAIN)).doesNotContain(Code.OK);
    assertThat(seen).isEmpty();
    assertThat(everyRpc(tls(authority.issue("client")))).containsOnly(Code.OK);
    assertThat(health(server.port(), tls(null))).isEqualTo(Code.OK);
  }

  @Test
  void withBothAskedForBothAreNeededAndTheHealthPortNeedsNeither() throws Exception {
    startMutual(true);
    ChannelCredentials client = tls(authority.issue("client"));
    assertThat(everyRpc(client)).containsOnly(Code.UNAUTHENTICATED);
    assertThat(everyRpc(with(TOKEN, tls(null)))).containsOnly(Code.UNAUTHENTICATED);
    assertThat(check(with(TOKEN, client))).isEqualTo(Code.OK);
    assertThat(seen.get(0))
        .extracting(Identity::token, Identity::subject, Identity::alternativeNames)
        .containsExactly("agent", "CN=client", List.of("client", "127.0.0.1"));

    int probes = server.healthPort().orElseThrow();
    assertThat(health(probes, PLAIN)).isEqualTo(Code.OK);
    assertThat(call(connect(probes, PLAIN), GuardGrpc.getCheckMethod(), READ))
        .isEqualTo(Code.UNIMPLEMENTED);
  }

  @Test
  void aClientChecksTheServersName() throws Exception {
    start(Optional.of(Tls.server(own, Optional.empty())), false, Optional.empty());
    for (String name : List.of("server", "another")) {
      ManagedChannel channel =
          Grpc.newChannelBuilderForAddress("127.0.0.1", server.port(), tls(null))
              .overrideAuthority(name)
              .build();
      channels.add(channel);
      assertThat(call(channel, GuardGrpc.getCheckMethod(), READ))
          .isEqualTo(name.equals("server") ? Code.OK : Code.UNAVAILABLE);
    }
  }

  @Test
  void tokensFollowTheirFileAndABrokenFileLetsNobodyIn() throws Exception {
    start(Optional.empty(), true, Optional.empty());
    String next = "second-0123456789abcdef";
    Path link =
        Files.createSymbolicLink(
            folder.resolve("link"), Files.writeString(folder.resolve("v2"), next));
    Files.move(link, tokens, REPLACE_EXISTING);
    Rig.await("the new token", () -> check(with(next, PLAIN)) == Code.OK);
    assertThat(check(with(TOKEN, PLAIN))).isEqualTo(Code.UNAUTHENTICATED);
    Files.writeString(tokens, "");
    Rig.await("no token", () -> check(with(next, PLAIN)) == Code.UNAUTHENTICATED);
    Files.writeString(tokens, next);
    Rig.await("the token again", () -> check(with(next, PLAIN)) == Code.OK);
  }

  @Test
  void certificatesFollowTheirFilesOnceThePairMatches() throws Exception {
    startMutual(false);
    Tls.KeyPair oldClient = authority.issue("client");
    Authority next = new Authority(folder.resolve("next"));
    Tls.KeyPair renewed = next.issue("server");
    Files.copy(renewed.certificate(), own.certificate(), REPLACE_EXISTING);
    Rig.pause(1100);
    assertThat(check(tls(oldClient))).isEqualTo(Code.OK);

    Files.copy(renewed.key(), own.key(), REPLACE_EXISTING);
    Files.copy(next.file, authority.file, REPLACE_EXISTING);
    ChannelCredentials newClient = tls(next.issue("client"));
    Rig.await("the new certificates", () -> check(newClient) == Code.OK);
    assertThat(check(tls(oldClient))).isNotEqualTo(Code.OK);
  }

  @Test
  void anOldConnectionFinishesItsPlanWhileNewCallsReconnect() throws Exception {
    start(Optional.empty(), false, Optional.of(Duration.ofSeconds(2)));
    ManagedChannel channel = connect(server.port(), PLAIN);
    var plan = GuardGrpc.newBlockingV2Stub(channel).withDeadlineAfter(120, SECONDS).checkPlan();
    plan.write(Requests.START);
    plan.write(Requests.step("1", READ.getAction()));
    assertThat(plan.read().hasStep()).isTrue();
    Rig.await("the notice to go away", () -> channel.getState(false) == ConnectivityState.IDLE);
    assertThat(call(channel, GuardGrpc.getCheckMethod(), READ)).isEqualTo(Code.OK);
    plan.write(Requests.step("2", READ.getAction()));
    assertThat(plan.read().hasStep()).isTrue();
    assertThat(seen.get(2).address())
        .isEqualTo(seen.get(0).address())
        .isNotEqualTo(seen.get(1).address());
  }
}
