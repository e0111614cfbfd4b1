package dev.sqlguard.service.telemetry;

import dev.sqlguard.service.guard.Guard;
import io.grpc.ServerBuilder;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.slf4j.LoggerFactory;

/** Traces and metrics. No class of OpenTelemetry loads unless a variable names a destination. */
public interface Telemetry extends AutoCloseable {
  Telemetry NONE = new Telemetry() {};

  /**
   * Starts what the {@code OTEL_*} variables of this process's environment ask for.
   *
   * @throws IllegalArgumentException with a message for the operator, if they are wrong
   */
  static Telemetry from(Map<String, String> environment) {
    if (environment.getOrDefault("OTEL_SDK_DISABLED", "").strip().equalsIgnoreCase("true")) {
      return NONE;
    }
    // The SDK would send every signal to localhost, asked or not.
    Map<String, String> defaults = new HashMap<>();
    boolean wanted = false;
    for (String signal : List.of("TRACES", "METRICS")) {
      boolean endpoint =
          isSet(environment, "OTEL_EXPORTER_OTLP_ENDPOINT")
              || isSet(environment, "OTEL_EXPORTER_OTLP_" + signal + "_ENDPOINT");
      String usual = endpoint ? "otlp" : "none";
      defaults.put("otel." + signal.toLowerCase(Locale.ROOT) + ".exporter", usual);
      String variable = "OTEL_" + signal + "_EXPORTER";
      String chosen = isSet(environment, variable) ? environment.get(variable) : usual;
      wanted |= !String.valueOf(chosen).strip().equals("none");
    }
    if (wanted) {
      return Exporting.start(defaults);
    }
    if (isSet(environment, "OTEL_SERVICE_NAME")
        || environment.keySet().stream().anyMatch(name -> name.startsWith("OTEL_EXPORTER_"))) {
      LoggerFactory.getLogger(Telemetry.class)
          .info(
              "telemetry is off: OTEL_EXPORTER_OTLP_ENDPOINT, OTEL_TRACES_EXPORTER and"
                  + " OTEL_METRICS_EXPORTER name no destination");
    }
    return NONE;
  }

  private static boolean isSet(Map<String, String> environment, String name) {
    return !environment.getOrDefault(name, "").isBlank();
  }

  /** Reports the calls of a server, and the state of the guard behind it. */
  default void instrument(ServerBuilder<?> server, Guard guard) {}

  /** Sends what is still waiting. */
  @Override
  default void close() {}
}
