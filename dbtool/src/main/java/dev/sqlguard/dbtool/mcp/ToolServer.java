package dev.sqlguard.dbtool.mcp;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.sqlguard.dbtool.tool.Client;
import dev.sqlguard.dbtool.tool.GuardedDatabase;
import dev.sqlguard.dbtool.tool.LiveSchema;
import io.modelcontextprotocol.server.McpAsyncServer;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpServerFeatures.AsyncToolSpecification;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.ServerCapabilities;
import io.modelcontextprotocol.spec.McpSchema.Tool;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import reactor.core.publisher.Mono;

/** Offers the tools to one MCP client. */
final class ToolServer {
  /** Also the most connections open at once. Further calls wait their turn. */
  private static final int PARALLEL_CALLS = 8;

  private static final Duration LAST_CANCELS = Duration.ofSeconds(2);

  private interface Handler {
    ObjectNode call(String subject, String intent, Client client);
  }

  private final ExecutorService calls =
      Executors.newFixedThreadPool(
          PARALLEL_CALLS,
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("call-%d").build());
  private final StdioTransport transport;
  private final Duration patience;

  ToolServer(PrintWriter out, Duration patience) {
    transport = new StdioTransport(out);
    this.patience = patience;
  }

  /** Serves until the input ends. */
  void serve(
      InputStream in,
      String version,
      GuardedDatabase database,
      LiveSchema schemas,
      ToolDefinitions definitions,
      boolean allowWrites)
      throws IOException {
    List<AsyncToolSpecification> tools = new ArrayList<>();
    tools.add(bind(definitions.query(schemas.latest()), "query", database::query));
    tools.add(
        bind(definitions.describe(), "table", (table, intent, client) -> database.describe(table)));
    if (allowWrites) {
      tools.add(bind(definitions.execute(), "query", database::execute));
    }
    McpAsyncServer server =
        McpServer.async(transport)
            .serverInfo("sqlguard", version)
            .jsonMapper(transport.json())
            .capabilities(ServerCapabilities.builder().tools(true).build())
            // Wrong arguments get the same JSON as any other error.
            .validateToolInputs(false)
            .requestTimeout(patience.plusSeconds(1))
            .tools(tools)
            .build();
    schemas.onChange(
        schema ->
            server.addTool(bind(definitions.query(schema), "query", database::query)).block());
    Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
    transport.serve(in);
    stop();
  }

  /** Leaves no statement running on the database. */
  private void stop() {
    transport.cancelAll();
    MoreExecutors.shutdownAndAwaitTermination(calls, LAST_CANCELS);
  }

  private AsyncToolSpecification bind(Tool tool, String key, Handler handler) {
    return new AsyncToolSpecification(
        tool,
        (exchange, request) -> {
          McpClient client = new McpClient(exchange, patience, transport.ended());
          Map<String, Object> given = Objects.requireNonNullElse(request.arguments(), Map.of());
          // A cancel sets a flag instead of interrupting, so that it cannot land inside a commit.
          return Mono.fromFuture(
                  CompletableFuture.supplyAsync(() -> call(handler, key, given, client), calls),
                  true)
              .doOnCancel(client::cancel)
              .map(
                  json ->
                      CallToolResult.builder()
                          .addTextContent(json.toString())
                          .isError(json.has("error"))
                          .build());
        });
  }

  private static ObjectNode call(
      Handler handler, String key, Map<String, Object> given, Client client) {
    if (!(given.get(key) instanceof String subject)) {
      return GuardedDatabase.misused("the argument \"" + key + "\" must be a string.", "");
    }
    if (!(Objects.requireNonNullElse(given.get("intent"), "") instanceof String intent)) {
      return GuardedDatabase.misused("the argument \"intent\" must be a string.", subject);
    }
    return client.cancelled()
        ? GuardedDatabase.misused("the call was cancelled.", subject)
        : handler.call(subject, intent, client);
  }
}
