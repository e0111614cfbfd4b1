package example;

import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/** The SDK's transport, which by itself would wait out its time limit for a process that died. */
final class ServerProcess extends StdioClientTransport {
  private final CompletableFuture<String> ended = new CompletableFuture<>();
  private final String program;

  ServerProcess(List<String> command) {
    super(
        ServerParameters.builder(command.get(0)).args(command.subList(1, command.size())).build(),
        McpJsonDefaults.getMapper());
    program = command.get(0);
  }

  <T> T await(Mono<T> request) {
    Mono<T> failure =
        Mono.fromFuture(ended, true).flatMap(why -> Mono.error(new IllegalStateException(why)));
    return failure.or(request).block();
  }

  @Override
  public Mono<Void> connect(Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler) {
    return super.connect(handler)
        .doOnError(e -> ended.complete("cannot start " + program + "; see --sqlguard"))
        .doOnSuccess(started -> new Thread(this::watch).start())
        .onErrorComplete();
  }

  private void watch() {
    awaitForExit();
    ended.complete("sqlguard mcp has stopped");
  }

  /** The database tool has no use for the model's key. */
  @Override
  protected ProcessBuilder getProcessBuilder() {
    ProcessBuilder process = new ProcessBuilder();
    process.environment().keySet().removeIf(name -> name.startsWith("ANTHROPIC_"));
    return process;
  }
}
