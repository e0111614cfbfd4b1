package dev.sqlguard.service.telemetry;

import com.google.common.base.Throwables;
import dev.sqlguard.service.guard.Guard;
import io.grpc.ServerBuilder;
import io.grpc.opentelemetry.GrpcOpenTelemetry;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.autoconfigure.AutoConfiguredOpenTelemetrySdk;
import io.opentelemetry.sdk.resources.Resource;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/** Telemetry through the OpenTelemetry SDK. */
final class Exporting implements Telemetry {
  private static final String SCOPE = "dev.sqlguard";

  private final OpenTelemetrySdk sdk;

  Exporting(OpenTelemetrySdk sdk) {
    this.sdk = sdk;
  }

  /** The environment outranks {@code exporters} and the other defaults. */
  static Telemetry start(Map<String, String> exporters) {
    Map<String, String> defaults = new HashMap<>(exporters);
    defaults.put("otel.logs.exporter", "none");
    defaults.put("otel.exporter.prometheus.host", "127.0.0.1");
    try {
      return new Exporting(
          AutoConfiguredOpenTelemetrySdk.builder()
              .addPropertiesSupplier(() -> defaults)
              .addResourceCustomizer((resource, config) -> named(resource))
              // It must outlast the server's drain, to report the last calls.
              .disableShutdownHook()
              .build()
              .getOpenTelemetrySdk());
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(problem(e));
    }
  }

  // Without an instance id, the counters of replicas would overwrite one another.
  private static Resource named(Resource given) {
    AttributeKey<String> name = AttributeKey.stringKey("service.name");
    Resource instance =
        Resource.builder().put("service.instance.id", UUID.randomUUID().toString()).build();
    Resource resource = instance.merge(given);
    return String.valueOf(given.getAttribute(name)).startsWith("unknown_service")
        ? resource.toBuilder().put(name, "sqlguard").build()
        : resource;
  }

  private static String problem(RuntimeException failure) {
    String message = String.valueOf(failure.getMessage());
    Throwable root = Throwables.getRootCause(failure);
    String whole = root.equals(failure) ? message : message + ": " + root.getMessage();
    // The SDK quotes a malformed value, and headers hold the backend's key.
    return whole.contains("header")
        ? "an OTEL_EXPORTER_OTLP_*HEADERS variable is not a list of KEY=VALUE"
        : whole;
  }

  @Override
  public void instrument(ServerBuilder<?> server, Guard guard) {
    // Only its metrics: its spans would carry the text of errors, which can quote a request.
    GrpcOpenTelemetry.newBuilder()
        .sdk(OpenTelemetrySdk.builder().setMeterProvider(sdk.getSdkMeterProvider()).build())
        .build()
        .configureServerBuilder(server);
    server.intercept(
        new CallTracing(
            sdk.getPropagators().getTextMapPropagator(),
            sdk.getTracer(SCOPE),
            new Metrics(sdk.getMeter(SCOPE), guard)));
  }

  @Override
  public void close() {
    sdk.shutdown().join(5, TimeUnit.SECONDS);
  }
}
