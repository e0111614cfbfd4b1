package dev.sqlguard.service.telemetry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import com.google.protobuf.util.Structs;
import com.google.protobuf.util.Values;
import dev.sqlguard.inference.Scorer;
import dev.sqlguard.service.grpc.GuardServer;
import dev.sqlguard.service.grpc.Listening;
import dev.sqlguard.service.guard.Guard;
import dev.sqlguard.service.guard.Settings;
import dev.sqlguard.v1.Action;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.GuardGrpc;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.MetadataUtils;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.metrics.InstrumentType;
import io.opentelemetry.sdk.metrics.SdkMeterProvider;
import io.opentelemetry.sdk.metrics.data.AggregationTemporality;
import io.opentelemetry.sdk.metrics.data.MetricData;
import io.opentelemetry.sdk.metrics.export.MetricExporter;
import io.opentelemetry.sdk.metrics.export.PeriodicMetricReader;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TelemetryTest {
  private static final String TRACE = "0af7651916cd43dd8448eb211c80319c";

  private final List<SpanData> spans = new CopyOnWriteArrayList<>();
  private final Map<String, MetricData> metrics = new ConcurrentHashMap<>();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "PATH=/bin",
        "OTEL_COLLECTOR_SERVICE_PORT=4317 OTEL_SERVICE_NAME=guard OTEL_EXPORTER_OTLP_ENDPOINT=",
        "OTEL_METRICS_EXPORTER=prometheus OTEL_SDK_DISABLED=TRUE",
        "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=http://127.0.0.1:1 OTEL_TRACES_EXPORTER=none",
      })
  void withNoDestinationItIsOff(String variables) {
    assertThat(Telemetry.from(Splitter.on(' ').withKeyValueSeparator('=').split(variables)))
        .isSameAs(Telemetry.NONE);
  }

  @Test
  void faultsAreReportedWithNoTextOfARequestOrAnException() throws Exception {
    Scorer broken =
        (evidence, priority) -> CompletableFuture.failedFuture(new IllegalStateException("Quill"));
    Duration patient = Duration.ofMinutes(1);
    CheckRequest request =
        CheckRequest.newBuilder()
            .setId("Quill")
            .setIntent("Quill")
            .setAction(
                Action.newBuilder()
                    .setTool("Quill")
                    .setArgs(Structs.of("sql", Values.of("DROP TABLE Quill"))))
            .build();
    CheckRequest invalid =
        request.toBuilder()
            .setAction(
                request.getAction().toBuilder().setArgs(Structs.of("Quill", Values.of(1e30))))
            .build();
    Metadata parent = new Metadata();
    parent.put(
        Metadata.Key.of("traceparent", Metadata.ASCII_STRING_MARSHALLER),
        "00-" + TRACE + "-b7ad6b7169203331-01");
    Listening anyPort = Listening.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    try (Telemetry telemetry = new Exporting(sdk());
        Guard guard =
            new Guard(Optional.of(broken), new Settings(patient, patient, patient, patient));
        GuardServer server =
            GuardServer.start(guard, anyPort, builder -> telemetry.instrument(builder, guard))) {
      ManagedChannel channel =
          NettyChannelBuilder.forAddress("127.0.0.1", server.port()).usePlaintext().build();
      var stub =
          GuardGrpc.newBlockingStub(channel)
              .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(parent));
      for (int i = 0; i < 6; i++) {
        assertThat(stub.check(request).getDegraded()).isTrue();
      }
      assertThatThrownBy(() -> stub.check(invalid)).hasMessageContaining("Quill");
      channel.shutdownNow();
    }

    assertThat(spans).extracting(SpanData::getTraceId).containsOnly(TRACE);
    assertThat(spans)
        .extracting(span -> span.getName() + " " + span.getStatus().getDescription())
        .contains(
            "sqlguard.analysis ",
            "sqlguard.model model_error",
            "sqlguard.v1.Guard/Check INVALID_ARGUMENT");
    assertThat(points("sqlguard.fallbacks"))
        .containsExactlyInAnyOrder("[model_error] 5", "[breaker_open] 1");
    assertThat(points("sqlguard.decisions")).containsExactly("[true, Check, block] 6");
    assertThat(points("sqlguard.findings")).contains("[PRODUCTION_DROP] 6");
    assertThat(points("sqlguard.errors")).containsExactly("[Check, INVALID_ARGUMENT] 1");
    assertThat(metrics.get("sqlguard.breaker.open").getLongGaugeData().getPoints())
        .extracting(point -> point.getValue())
        .containsExactly(1L);
    assertThat(metrics).containsKey("grpc.server.call.duration");
    assertThat(spans.toString() + metrics).contains("PRODUCTION_DROP").doesNotContain("Quill");
  }

  private List<String> points(String name) {
    return metrics.get(name).getLongSumData().getPoints().stream()
        .map(point -> List.copyOf(point.getAttributes().asMap().values()) + " " + point.getValue())
        .toList();
  }

  private OpenTelemetrySdk sdk() {
    return OpenTelemetrySdk.builder()
        .setPropagators(ContextPropagators.create(W3CTraceContextPropagator.getInstance()))
        .setTracerProvider(
            SdkTracerProvider.builder()
                .addSpanProcessor(SimpleSpanProcessor.create(new Spans()))
                .build())
        .setMeterProvider(
            SdkMeterProvider.builder()
                .registerMetricReader(PeriodicMetricReader.create(new Points()))
                .build())
        .build();
  }

  abstract static class Kept {
    public CompletableResultCode flush() {
      return CompletableResultCode.ofSuccess();
    }

    public CompletableResultCode shutdown() {
      return flush();
    }
  }

  private final class Spans extends Kept implements SpanExporter {
    @Override
    public CompletableResultCode export(Collection<SpanData> batch) {
      spans.addAll(batch);
      return flush();
    }
  }

  private final class Points extends Kept implements MetricExporter {
    @Override
    public CompletableResultCode export(Collection<MetricData> batch) {
      batch.forEach(metric -> metrics.put(metric.getName(), metric));
      return flush();
    }

    @Override
    public AggregationTemporality getAggregationTemporality(InstrumentType type) {
      return AggregationTemporality.CUMULATIVE;
    }
  }
}
