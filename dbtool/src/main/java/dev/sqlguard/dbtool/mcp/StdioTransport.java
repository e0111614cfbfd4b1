package dev.sqlguard.dbtool.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.McpServerSession;
import io.modelcontextprotocol.spec.McpServerTransport;
import io.modelcontextprotocol.spec.McpServerTransportProvider;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * One message a line, both ways. The SDK's own transport stops reading at a malformed line, ignores
 * {@code notifications/cancelled}, and drops the answers still due when the input ends.
 */
final class StdioTransport implements McpServerTransportProvider, McpServerTransport {
  private static final String PARSE_ERROR =
      "{\"jsonrpc\":\"2.0\",\"id\":null,\"error\":{\"code\":-32700,\"message\":\"Parse error\"}}";

  /** How long calls may go on once the input has ended. */
  private static final Duration DRAIN = Duration.ofSeconds(10);

  private final McpJsonMapper json = new JacksonMcpJsonMapper(new ObjectMapper());
  private final Map<Object, CompletableFuture<?>> running = new ConcurrentHashMap<>();
  private final Sinks.One<Boolean> ended = Sinks.one();
  private final PrintWriter out;
  private @Nullable McpServerSession session;
  private volatile boolean initialized;

  StdioTransport(PrintWriter out) {
    this.out = out;
  }

  McpJsonMapper json() {
    return json;
  }

  /** Emits when the input has ended, after which no question can be answered. */
  Mono<Boolean> ended() {
    return ended.asMono();
  }

  /** Serves until the input ends. */
  void serve(InputStream in) throws IOException {
    BufferedReader lines = new BufferedReader(new InputStreamReader(in, UTF_8));
    try {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (!line.isBlank()) {
          receive(line);
        }
      }
    } finally {
      ended.emitValue(true, Sinks.EmitFailureHandler.FAIL_FAST);
      CompletableFuture.allOf(running.values().toArray(CompletableFuture<?>[]::new))
          .orTimeout(DRAIN.toSeconds(), TimeUnit.SECONDS)
          .handle((done, late) -> true)
          .join();
      cancelAll();
    }
  }

  void cancelAll() {
    running.values().forEach(call -> call.cancel(true));
  }

  private void receive(String line) {
    JSONRPCMessage message;
    try {
      message = McpSchema.deserializeJsonRpcMessage(json, line);
    } catch (IOException | RuntimeException malformed) {
      write(PARSE_ERROR);
      return;
    }
    if (message instanceof McpSchema.JSONRPCNotification notice) {
      initialized |= notice.method().equals("notifications/initialized");
      if (notice.method().equals("notifications/cancelled")) {
        cancel(notice.params());
        return;
      }
    }
    CompletableFuture<?> handling =
        Mono.defer(() -> Objects.requireNonNull(session).handle(message)).toFuture();
    if (message instanceof McpSchema.JSONRPCRequest request) {
      running.values().removeIf(CompletableFuture::isDone);
      running.put(request.id(), handling);
    }
  }

  private void cancel(@Nullable Object params) {
    Object id = params instanceof Map<?, ?> fields ? fields.get("requestId") : null;
    CompletableFuture<?> call = id == null ? null : running.remove(id);
    if (call != null) {
      call.cancel(true);
    }
  }

  private synchronized void write(String line) {
    out.write(line + "\n");
    out.flush();
  }

  @Override
  public void setSessionFactory(McpServerSession.Factory factory) {
    session = factory.create(this);
  }

  @Override
  public Mono<Void> notifyClients(String method, Object params) {
    return initialized
        ? Objects.requireNonNull(session).sendNotification(method, params)
        : Mono.empty();
  }

  @Override
  public Mono<Void> sendMessage(JSONRPCMessage message) {
    return Mono.fromCallable(() -> json.writeValueAsString(message)).doOnNext(this::write).then();
  }

  @Override
  public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
    return json.convertValue(data, type);
  }

  @Override
  public List<String> protocolVersions() {
    return McpServerTransportProvider.super.protocolVersions();
  }

  @Override
  public Mono<Void> closeGracefully() {
    return Mono.empty();
  }

  @Override
  public void close() {}
}
