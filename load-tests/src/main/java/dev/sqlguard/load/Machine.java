package dev.sqlguard.load;

import dev.sqlguard.load.report.TextReport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Says what the figures were measured on. */
final class Machine {
  private Machine() {}

  static void describe(Map<String, String> setting) {
    String processor =
        field(Path.of("/proc/cpuinfo"), "model name").orElse(System.getProperty("os.arch"));
    setting.put("Processor", processor + ", " + Options.CORES + " cores");
    field(Path.of("/proc/meminfo"), "MemTotal").ifPresent(total -> setting.put("Memory", total));
    setting.put("System", System.getProperty("os.name") + " " + System.getProperty("os.version"));
    setting.put(
        "Load average at the start",
        TextReport.number(ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage()));
    setting.put("Java", System.getProperty("java.vm.name") + " " + Runtime.version());
    Optional.ofNullable(System.getenv("JAVA_OPTS")).ifPresent(it -> setting.put("JAVA_OPTS", it));
  }

  /** The first value of {@code name} in a file of {@code /proc}, if both are there. */
  static Optional<String> field(Path file, String name) {
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    try {
      return Files.readAllLines(file).stream()
          .filter(line -> line.startsWith(name))
          .findFirst()
          .map(line -> line.substring(line.indexOf(':') + 1).strip());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
