package dev.sqlguard.load;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.sqlguard.inference.DeviceChoice;
import dev.sqlguard.inference.Precision;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The command line of {@code load-tests/run}. A picocli mixin. */
final class Options {
  static final int CORES = Runtime.getRuntime().availableProcessors();
  static final Path HOME = Path.of(System.getProperty("sqlguard.home", "."));

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "PHASE",
      description = "Some of: batch, check, plan, soak, file, limit, baseline, gates, startup.")
  private List<Phase> only = new ArrayList<>();

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description = "The unit of every phase's length. Default: 10, for about six minutes in all.")
  private @Nullable Double seconds;

  @Option(names = "--soak", paramLabel = "MINUTES", description = "Add a soak of this length.")
  double soakMinutes;

  @Option(names = "--quick", description = "A smoke test that judges nothing.")
  boolean quick;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Public pairs, to mix half and half with the written cases.")
  @Nullable Path data;

  @Option(names = "--cases", paramLabel = "DIR", description = "Default: models/cases.")
  Path cases = HOME.resolve("models/cases");

  @Option(names = "--seed", paramLabel = "N", description = "Orders requests and arrivals.")
  long seed = 1;

  @Option(names = "--out", paramLabel = "DIR", description = "Default: load-tests/target/results.")
  Path out = HOME.resolve("load-tests/target/results");

  @Option(names = "--models", paramLabel = "DIR", description = "As for sqlguard.")
  Path models = HOME.resolve("models/bundles");

  @Option(names = "--device", paramLabel = "DEVICE", description = "As for sqlguard.")
  private String device = "auto";

  @Option(names = "--precision", paramLabel = "KIND", description = "As for sqlguard.")
  Precision precision = Precision.AUTO;

  @Option(
      names = "--serve-arg",
      paramLabel = "ARG",
      description = "One more argument for serve, as in --serve-arg=--budget-ms=200.")
  List<String> serveArgs = new ArrayList<>();

  @Option(names = "--check-arg", paramLabel = "ARG", description = "One more argument for check.")
  List<String> checkArgs = new ArrayList<>();

  @Option(
      names = "--command",
      paramLabel = "WORDS",
      defaultValue = "${env:SQLGUARD_COMMAND}",
      description = "What starts sqlguard. Default: SQLGUARD_COMMAND, or the launcher.")
  private @Nullable String command;

  @Option(
      names = "--in-flight",
      paramLabel = "N",
      description = "Calls under way while finding saturation. Default: four a core.")
  int inFlight = 4 * CORES;

  @Option(
      names = "--target",
      paramLabel = "HOST:PORT",
      description = "Load a running server instead of starting one. Judges nothing.")
  private @Nullable String target;

  @Option(names = "--allow-remote", description = "Let --target be other than loopback.")
  private boolean allowRemote;

  /** Throws {@link IllegalArgumentException} for options that are wrong or do not go together. */
  void validate() {
    checkArgument(seconds() >= 0.1 && seconds() <= 600, "--seconds must be from 0.1 to 600");
    checkArgument(soakMinutes >= 0 && soakMinutes <= 1440, "--soak must be from 0 to 1440");
    checkArgument(soakMinutes > 0 || !only.contains(Phase.SOAK), "the soak needs --soak MINUTES");
    checkArgument(inFlight >= 1, "--in-flight must be at least 1");
    var unused = device();
    target()
        .ifPresent(
            address -> {
              checkArgument(address.hasPort(), "--target needs a port");
              checkArgument(
                  allowRemote || isLoopback(address.getHost()),
                  "%s is not loopback. This saturates it: add --allow-remote if it is yours to load",
                  address.getHost());
            });
  }

  // Judged by its spelling, so that no name is looked up before it is allowed.
  private static boolean isLoopback(String host) {
    return InetAddresses.isInetAddress(host)
        ? InetAddresses.forString(host).isLoopbackAddress()
        : host.equals("localhost");
  }

  Optional<HostAndPort> target() {
    return Optional.ofNullable(target).map(HostAndPort::fromString);
  }

  DeviceChoice device() {
    return DeviceChoice.parse(device);
  }

  Set<Phase> phases() {
    Set<Phase> phases = only.isEmpty() ? EnumSet.allOf(Phase.class) : EnumSet.copyOf(only);
    if (only.isEmpty() && target != null) {
      phases.removeIf(phase -> !phase.needsServer());
    }
    phases.remove(Phase.SOAK);
    if (soakMinutes > 0) {
      phases.add(Phase.SOAK);
    }
    return phases;
  }

  double seconds() {
    return seconds != null ? seconds : quick ? 0.5 : 10;
  }

  /** A count of requests that grows with {@code --seconds}. */
  int count(int perSecond) {
    return (int) Math.ceil(perSecond * seconds());
  }

  List<String> sqlguard(String... arguments) {
    List<String> words = new ArrayList<>();
    if (command == null || command.isBlank()) {
      words.add(HOME.resolve("sqlguard").toString());
    } else {
      Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().split(command).forEach(words::add);
    }
    words.addAll(List.of(arguments));
    return words;
  }

  List<String> modelArgs() {
    return List.of("--models=" + models, "--device=" + device, "--precision=" + precision);
  }
}
