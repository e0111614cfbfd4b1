package dev.sqlguard.dbtool.mcp;

import dev.sqlguard.dbtool.tool.Client;
import io.modelcontextprotocol.server.McpAsyncServerExchange;
import io.modelcontextprotocol.spec.McpSchema.ElicitFormRequest;
import io.modelcontextprotocol.spec.McpSchema.ElicitResult;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import reactor.core.publisher.Mono;

/** The MCP client during one tool call. It asks by elicitation. */
final class McpClient implements Client {
  /** A form without fields, so that the client's own accept and decline are the answer. */
  private static final Map<String, Object> YES_OR_NO =
      Map.of("type", "object", "properties", Map.of());

  private final CompletableFuture<Boolean> withdrawn = new CompletableFuture<>();
  private final McpAsyncServerExchange exchange;
  private final Duration patience;
  private final Mono<Boolean> gone;

  McpClient(McpAsyncServerExchange exchange, Duration patience, Mono<Boolean> gone) {
    this.exchange = exchange;
    this.patience = patience;
    this.gone = gone;
  }

  void cancel() {
    withdrawn.complete(true);
  }

  @Override
  public boolean cancelled() {
    return withdrawn.isDone();
  }

  @Override
  public boolean canAsk() {
    var capabilities = exchange.getClientCapabilities();
    var elicitation = capabilities == null ? null : capabilities.elicitation();
    // An empty capability means forms.
    return elicitation != null && (elicitation.form() != null || elicitation.url() == null);
  }

  @Override
  public Answer ask(String question) {
    if (cancelled()) {
      return Answer.FAILED;
    }
    return Mono.defer(
            () ->
                exchange.createElicitation(ElicitFormRequest.builder(question, YES_OR_NO).build()))
        .map(McpClient::answer)
        .timeout(patience, Mono.just(Answer.TIMED_OUT))
        .takeUntilOther(Mono.firstWithSignal(gone, Mono.fromFuture(withdrawn, true)))
        .onErrorReturn(Answer.FAILED)
        .blockOptional()
        .orElse(Answer.FAILED);
  }

  private static Answer answer(ElicitResult result) {
    // A client that adds a box of its own may send "accept" with the box unticked.
    boolean unticked = result.content() != null && result.content().containsValue(false);
    return switch (result.action()) {
      case ACCEPT -> unticked ? Answer.DECLINED : Answer.APPROVED;
      case DECLINE -> Answer.DECLINED;
      case CANCEL -> Answer.DISMISSED;
    };
  }
}
