package dev.sqlguard.service.telemetry;

import dev.sqlguard.service.grpc.GuardServer;
import dev.sqlguard.service.guard.Decision;
import dev.sqlguard.service.guard.Observer;
import dev.sqlguard.v1.GuardGrpc;
import io.grpc.Contexts;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapPropagator;

/** Opens a span for each call of the guard, under the caller's trace, and observes its checks. */
final class CallTracing implements ServerInterceptor {
  private static final TextMapGetter<Metadata> HEADERS =
      (headers, key) ->
          headers == null
              ? null
              : headers.get(Metadata.Key.of(key, Metadata.ASCII_STRING_MARSHALLER));

  private final TextMapPropagator propagator;
  private final Tracer tracer;
  private final Metrics metrics;

  CallTracing(TextMapPropagator propagator, Tracer tracer, Metrics metrics) {
    this.propagator = propagator;
    this.tracer = tracer;
    this.metrics = metrics;
  }

  @Override
  public <I, O> ServerCall.Listener<I> interceptCall(
      ServerCall<I, O> call, Metadata headers, ServerCallHandler<I, O> next) {
    MethodDescriptor<I, O> method = call.getMethodDescriptor();
    if (!GuardGrpc.SERVICE_NAME.equals(method.getServiceName())) {
      return next.startCall(call, headers);
    }
    String rpc = String.valueOf(method.getBareMethodName());
    Span span =
        tracer
            .spanBuilder(method.getFullMethodName())
            .setParent(propagator.extract(Context.root(), headers, HEADERS))
            .setSpanKind(SpanKind.SERVER)
            .setAttribute("rpc.system", "grpc")
            .setAttribute("rpc.service", GuardGrpc.SERVICE_NAME)
            .setAttribute("rpc.method", rpc)
            .startSpan();
    ServerCall<I, O> traced =
        new SimpleForwardingServerCall<>(call) {
          @Override
          public void close(Status status, Metadata trailers) {
            end(span, status.getCode());
            super.close(status, trailers);
          }
        };
    io.grpc.Context observed =
        io.grpc.Context.current().withValue(GuardServer.OBSERVER, new Checks(rpc, span));
    return new SimpleForwardingServerCallListener<>(
        Contexts.interceptCall(observed, traced, headers, next)) {
      @Override
      public void onCancel() {
        end(span, Status.Code.CANCELLED);
        super.onCancel();
      }
    };
  }

  // The code alone: a status's description can quote the request.
  private static void end(Span span, Status.Code code) {
    if (span.isRecording()) {
      span.setAttribute("rpc.grpc.status_code", code.value());
      if (code != Status.Code.OK) {
        span.setStatus(StatusCode.ERROR, code.name());
      }
      span.end();
    }
  }

  private final class Checks implements Observer {
    private final String rpc;
    private final Span call;

    Checks(String rpc, Span call) {
      this.rpc = rpc;
      this.call = call;
    }

    @Override
    public String traceId() {
      return call.getSpanContext().isValid() ? call.getSpanContext().getTraceId() : "";
    }

    @Override
    public void answered(Decision decision) {
      metrics.answered(decision);
      if (call.isRecording()) {
        new DecisionSpans(tracer).write(decision, call);
      }
    }

    @Override
    public void failed(Throwable failure) {
      metrics.failed(rpc, failure);
    }
  }
}
