package example;

import com.anthropic.core.JsonValue;
import com.anthropic.models.messages.Tool;
import com.anthropic.models.messages.ToolResultBlockParam;
import com.anthropic.models.messages.ToolUseBlock;
import com.fasterxml.jackson.core.type.TypeReference;
import io.modelcontextprotocol.client.McpAsyncClient;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.ClientCapabilities;
import io.modelcontextprotocol.spec.McpSchema.ElicitResult;
import io.modelcontextprotocol.spec.McpSchema.ElicitResult.Action;
import io.modelcontextprotocol.spec.McpSchema.TextContent;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** An MCP server's tools, in the terms of the Messages API. */
final class Tools implements AutoCloseable {
  /** Long enough for the launcher's first build, and for a person to answer. */
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private final ServerProcess server;
  private final McpAsyncClient mcp;
  private final Screen screen;

  Tools(List<String> command, Screen screen) {
    this.screen = screen;
    server = new ServerProcess(command);
    server.setStdErrorHandler(screen::log);
    mcp =
        McpClient.async(server)
            .initializationTimeout(PATIENCE)
            .requestTimeout(PATIENCE)
            .capabilities(ClientCapabilities.builder().elicitation().build())
            .elicitation(
                request ->
                    Mono.fromCallable(() -> screen.approves(request.message()))
                        .subscribeOn(Schedulers.boundedElastic())
                        .map(yes -> ElicitResult.builder(yes ? Action.ACCEPT : Action.DECLINE))
                        .map(result -> result.content(Map.of()).build()))
            .build();
  }

  List<Tool> list() {
    return server.await(mcp.listTools()).tools().stream()
        .map(
            tool ->
                Tool.builder()
                    .name(tool.name())
                    .description(tool.description())
                    .inputSchema(JsonValue.from(tool.inputSchema()).convert(Tool.InputSchema.class))
                    .build())
        .toList();
  }

  /** A refusal or an error is a result like any other, so that the model can correct itself. */
  ToolResultBlockParam call(ToolUseBlock call) {
    Map<String, Object> arguments = call._input().convert(new TypeReference<>() {});
    screen.call(call.name(), arguments);
    ToolResultBlockParam.Builder answer = ToolResultBlockParam.builder().toolUseId(call.id());
    try {
      CallToolResult result =
          server.await(
              mcp.callTool(CallToolRequest.builder(call.name()).arguments(arguments).build()));
      String json = ((TextContent) result.content().get(0)).text();
      screen.result(json);
      return answer.content(json).isError(Boolean.TRUE.equals(result.isError())).build();
    } catch (McpError e) { // Such as a tool that the model made up.
      screen.outcome("error", e.getMessage());
      return answer.content(e.getMessage()).isError(true).build();
    }
  }

  @Override
  public void close() {
    mcp.closeGracefully().block();
  }
}
