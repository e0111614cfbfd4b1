package dev.sqlguard.load;

import com.google.common.net.HostAndPort;
import dev.sqlguard.load.drive.Call;
import dev.sqlguard.load.drive.Client;
import dev.sqlguard.load.drive.Clock;
import dev.sqlguard.load.drive.Load;
import dev.sqlguard.load.drive.Tally;
import dev.sqlguard.load.report.Run;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The server under load: one started here, or the target. Each run on it goes into the results. */
final class Server implements AutoCloseable {
  private final Bench bench;
  private final @Nullable Child child;
  private final Client client;
  private final Load load;

  private interface Sending {
    double seconds(Tally tally) throws InterruptedException;
  }

  private Server(Bench bench, @Nullable Child child, HostAndPort address) {
    this.bench = bench;
    this.child = child;
    client = new Client(address);
    load = new Load(Clock.SYSTEM, bench.options().seed);
  }

  static Server open(Bench bench) throws IOException {
    Options options = bench.options();
    Optional<HostAndPort> target = options.target();
    if (target.isPresent()) {
      return new Server(bench, null, target.get());
    }
    Child child =
        bench.start(options.sqlguard("serve", "--port=0"), options.modelArgs(), options.serveArgs);
    try {
      int port = Integer.parseInt(child.line().strip());
      child.liftTimeLimit();
      return new Server(bench, child, HostAndPort.fromParts("127.0.0.1", port));
    } catch (IOException | RuntimeException e) {
      child.close();
      throw e;
    }
  }

  Client client() {
    return client;
  }

  /** Absent for a target, and on systems without {@code /proc}. */
  Optional<Memory> memory() {
    return Optional.ofNullable(child).flatMap(it -> Memory.of(it.handle()));
  }

  /** Runs a closed loop, and returns how many calls a second it found that the server can take. */
  double saturate(String name, Stream<Call> calls, int inFlight, double mostSeconds)
      throws InterruptedException {
    Run run = measure(name, tally -> load.closed(calls.iterator(), inFlight, mostSeconds, tally));
    if (run.answers().whole() == 0 || run.latency() == null) {
      String why = Optional.ofNullable(run.answers().firstError()).orElse("all were degraded");
      throw new IllegalStateException(name + " got no answer from a model: " + why);
    }
    double checksPerCall = run.answers().total() / (double) run.latency().calls();
    return run.wholePerSecond() / checksPerCall;
  }

  /** Runs an open loop. */
  void offer(String name, Supplier<Call> calls, double perSecond, double seconds)
      throws InterruptedException {
    var unused = measure(name, tally -> load.open(calls, perSecond, seconds, tally));
  }

  private Run measure(String name, Sending sending) throws InterruptedException {
    Bench.progress(name);
    Tally tally = new Tally();
    double server = child == null ? 0 : cpuSeconds(child.handle());
    double generator = cpuSeconds(ProcessHandle.current());
    double seconds = sending.seconds(tally);
    Run.Cpu cpu =
        child == null || !child.handle().isAlive()
            ? null
            : new Run.Cpu(
                cpuSeconds(child.handle()) - server,
                cpuSeconds(ProcessHandle.current()) - generator);
    Run run = new Run(tally.answers(), seconds, tally.latency().orElse(null), cpu);
    bench.results().runs().put(name, run);
    return run;
  }

  private static double cpuSeconds(ProcessHandle process) {
    return process.info().totalCpuDuration().orElse(Duration.ZERO).toNanos() / 1e9;
  }

  @Override
  public void close() throws IOException {
    client.close();
    if (child != null) {
      child.close();
    }
  }
}
