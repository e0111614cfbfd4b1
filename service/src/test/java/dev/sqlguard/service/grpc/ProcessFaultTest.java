package dev.sqlguard.service.grpc;

import static dev.sqlguard.service.grpc.Requests.DELETE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.sqlguard.service.cli.Main;
import dev.sqlguard.v1.CheckResponse;
import dev.sqlguard.v1.DegradedReason;
import dev.sqlguard.v1.GuardGrpc;
import io.grpc.Channel;
import io.grpc.EquivalentAddressGroup;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.NameResolver;
import io.grpc.NameResolverProvider;
import io.grpc.NameResolverRegistry;
import io.grpc.StatusOr;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Faults of whole processes. Each has a heap of 64 MB, which a leak would exhaust. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ProcessFaultTest {
  private static final String ANSWERED = "VERDICT_ASK";

  @TempDir Path folder;
  private final List<Process> processes = new ArrayList<>();

  @AfterEach
  void endProcesses() {
    processes.forEach(Process::destroyForcibly);
  }

  @Test
  void aCorruptBundleGivesAWarningAndStrictRules() throws Exception {
    Path bundle = Files.createDirectory(folder.resolve("bundle"));
    Files.writeString(bundle.resolve("bundle.json"), "{\"format_ver");
    Files.writeString(bundle.resolve("model.pt"), "not a model");
    Process server = start("serve", "--port", "0", "--models", bundle.toString());
    ManagedChannel channel = Rig.connect(port(server)).build();
    CheckResponse response = GuardGrpc.newBlockingStub(channel).check(DELETE);
    channel.shutdownNow();
    assertThat(response.getDegradedReason()).isEqualTo(DegradedReason.DEGRADED_REASON_NO_MODEL);
    assertThat(response.getFloor().name()).isEqualTo(ANSWERED);
    assertThat(folder.resolve("log")).content(UTF_8).contains("WARN", bundle.toString());
  }

  @Test
  void sigtermUnderLoadAnswersOrRefusesEveryCall() throws Exception {
    Process server = start("serve", "--port", "0", "--rules-only");
    ManagedChannel channel = Rig.connect(port(server)).build();
    Load load = new Load(channel);
    Rig.await("calls flow", () -> load.outcomes.size() > 200);
    server.toHandle().destroy();
    assertThat(server.waitFor(60, SECONDS)).isTrue();
    Rig.await("calls are refused", () -> load.outcomes.contains("UNAVAILABLE"));
    load.stop();
    channel.shutdownNow();
    assertThat(load.outcomes.elementSet()).containsExactlyInAnyOrder(ANSWERED, "UNAVAILABLE");
    assertThat(folder.resolve("log"))
        .content(UTF_8)
        .contains("finishing")
        .doesNotContain("Exception");
  }

  @Test
  void killingOneOfThreeReplicasLosesNoCall() throws Exception {
    List<EquivalentAddressGroup> addresses = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      addresses.add(
          new EquivalentAddressGroup(
              Rig.loopback(port(start("serve", "--port", "0", "--rules-only")))));
    }
    Replicas replicas = new Replicas(addresses);
    NameResolverRegistry.getDefaultRegistry().register(replicas);
    Map<String, ?> retries =
        Map.of(
            "maxAttempts",
            4.0,
            "initialBackoff",
            "0.05s",
            "maxBackoff",
            "1s",
            "backoffMultiplier",
            2.0,
            "retryableStatusCodes",
            List.of("UNAVAILABLE"));
    ManagedChannel channel =
        Grpc.newChannelBuilder("replicas:///guard", InsecureChannelCredentials.create())
            .defaultLoadBalancingPolicy("round_robin")
            .defaultServiceConfig(
                Map.of(
                    "methodConfig",
                    List.of(Map.of("name", List.of(Map.of()), "retryPolicy", retries))))
            .build();
    try {
      Load load = new Load(channel);
      Rig.await("calls flow", () -> load.outcomes.size() > 300);
      processes.get(0).destroyForcibly().waitFor();
      int before = load.outcomes.size();
      Rig.await("calls go on", () -> load.outcomes.size() > before + 300);
      load.stop();
      assertThat(load.outcomes.elementSet()).containsExactly(ANSWERED);
    } finally {
      channel.shutdownNow();
      NameResolverRegistry.getDefaultRegistry().deregister(replicas);
    }
  }

  @Test
  void aFileTwiceTheHeapIsStreamedLocallyAndThroughAServer() throws Exception {
    Path file = folder.resolve("cases.jsonl");
    int rows = 4000;
    try (Writer out = Files.newBufferedWriter(file)) {
      for (int i = 0; i < rows; i++) {
        out.write(
            "{\"id\": \"%s\", \"action\": {\"tool\": \"sql\", \"args\": {\"sql\": \"DROP TABLE t\"}}}\n"
                .formatted("x".repeat(32 * 1024) + i));
      }
    }
    String target = "127.0.0.1:" + port(start("serve", "--port", "0", "--rules-only"));
    for (String who : List.of("--rules-only", "--target=" + target)) {
      Process check = start("check", "--json", who, file.toString());
      assertThat(
              check
                  .inputReader(UTF_8)
                  .lines()
                  .filter(line -> line.contains("VERDICT_BLOCK"))
                  .count())
          .isEqualTo(rows);
      assertThat(check.waitFor()).isEqualTo(20);
    }
  }

  private Process start(String... args) throws IOException {
    Stream<String> java =
        Stream.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx64m",
            "-XX:+ExitOnOutOfMemoryError",
            "-XX:TieredStopAtLevel=1",
            "-DOPT_OUT_TRACKING=true",
            "-Dai.djl.offline=true",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName());
    Process process =
        new ProcessBuilder(Stream.concat(java, Stream.of(args)).toList())
            .redirectError(ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()))
            .start();
    processes.add(process);
    return process;
  }

  private static int port(Process server) throws IOException {
    return Integer.parseInt(server.inputReader(UTF_8).readLine());
  }

  /** Callers in a closed loop, counting floors and error codes. */
  private static final class Load {
    final Multiset<String> outcomes = ConcurrentHashMultiset.create();
    private final AtomicBoolean running = new AtomicBoolean(true);
    private final List<Thread> callers = new ArrayList<>();

    Load(Channel channel) {
      for (int i = 0; i < 8; i++) {
        Thread caller = new Thread(() -> call(channel));
        caller.setDaemon(true);
        callers.add(caller);
        caller.start();
      }
    }

    private void call(Channel channel) {
      while (running.get()) {
        try {
          outcomes.add(
              GuardGrpc.newBlockingStub(channel)
                  .withDeadlineAfter(60, SECONDS)
                  .check(DELETE)
                  .getFloor()
                  .name());
        } catch (StatusRuntimeException e) {
          outcomes.add(e.getStatus().getCode().name());
          Rig.pause(20);
        }
      }
    }

    void stop() throws InterruptedException {
      running.set(false);
      for (Thread caller : callers) {
        caller.join();
      }
    }
  }

  /** Resolves any name to fixed addresses, as a headless service's would be. */
  private static final class Replicas extends NameResolverProvider {
    private final List<EquivalentAddressGroup> addresses;

    Replicas(List<EquivalentAddressGroup> addresses) {
      this.addresses = addresses;
    }

    @Override
    public NameResolver newNameResolver(URI target, NameResolver.Args args) {
      if (!getDefaultScheme().equals(target.getScheme())) {
        return null;
      }
      return new NameResolver() {
        @Override
        public String getServiceAuthority() {
          return "localhost";
        }

        @Override
        public void start(Listener2 listener) {
          listener.onResult(
              ResolutionResult.newBuilder()
                  .setAddressesOrError(StatusOr.fromValue(addresses))
                  .build());
        }

        @Override
        public void shutdown() {}
      };
    }

    @Override
    public String getDefaultScheme() {
      return "replicas";
    }

    @Override
    protected boolean isAvailable() {
      return true;
    }

    @Override
    protected int priority() {
      return 0;
    }
  }
}
