package example;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** The Messages API on loopback. Each reply is made from the tool results in its request. */
final class ScriptedApi implements AutoCloseable {
  static final String KEY = "not-a-real-key";
  private static final ObjectMapper JSON = new ObjectMapper();

  record Reply(String stopReason, List<Map<String, ?>> content) {}

  interface Turn extends Function<List<JsonNode>, Reply> {}

  final List<JsonNode> requests = new CopyOnWriteArrayList<>();
  private final List<Throwable> faults = new CopyOnWriteArrayList<>();
  private final List<Turn> script;
  private final HttpServer server;

  ScriptedApi(Turn... script) throws IOException {
    this.script = List.of(script);
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/v1/messages", this::handle);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  static Reply says(String text) {
    return new Reply("end_turn", List.of(text(text)));
  }

  static Reply queries(String... queries) {
    List<Map<String, ?>> calls = new ArrayList<>();
    for (String query : queries) {
      calls.add(use("query_db", "query", query));
    }
    return new Reply("tool_use", calls);
  }

  static Reply calls(String tool, String argument, String value) {
    return new Reply("tool_use", List.of(use(tool, argument, value)));
  }

  static Map<String, ?> text(String text) {
    return Map.of("type", "text", "text", text);
  }

  static Map<String, ?> use(String tool, String argument, String value) {
    String id = "toolu_" + UUID.randomUUID();
    return Map.of("type", "tool_use", "id", id, "name", tool, "input", Map.of(argument, value));
  }

  private void handle(HttpExchange exchange) throws IOException {
    if (!("Bearer " + KEY).equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
      refuse(exchange, 401, "authentication_error", "invalid key");
      return;
    }
    try {
      JsonNode request = JSON.readTree(exchange.getRequestBody());
      requests.add(request);
      Reply reply = script.get(requests.size() - 1).apply(results(request.get("messages")));
      ObjectNode message =
          JSON.createObjectNode()
              .put("id", "msg_" + requests.size())
              .put("type", "message")
              .put("role", "assistant")
              .put("model", request.get("model").asText())
              .put("stop_reason", reply.stopReason())
              .putPOJO("content", reply.content())
              .putPOJO("usage", Map.of("input_tokens", 1, "output_tokens", 1));
      send(exchange, 200, message);
    } catch (RuntimeException | AssertionError e) {
      faults.add(e);
      refuse(exchange, 400, "invalid_request_error", "the script did not expect this");
    }
  }

  /** The last turn's results. As the API demands, they must answer its calls in one message. */
  private static List<JsonNode> results(JsonNode messages) throws IOException {
    JsonNode last = messages.get(messages.size() - 1);
    assertThat(last.findValuesAsText("tool_use_id"))
        .isEqualTo(messages.path(messages.size() - 2).findValuesAsText("id"));
    List<JsonNode> results = new ArrayList<>();
    for (JsonNode block : last.findParents("tool_use_id")) {
      String text = block.get("content").asText();
      JsonNode result =
          text.startsWith("{") ? JSON.readTree(text) : JSON.createObjectNode().put("error", text);
      assertThat(block.path("is_error").asBoolean()).as(text).isEqualTo(result.has("error"));
      results.add(result);
    }
    return results;
  }

  private static void refuse(HttpExchange exchange, int status, String type, String message)
      throws IOException {
    Map<String, String> error = Map.of("type", type, "message", message);
    send(exchange, status, Map.of("type", "error", "error", error));
  }

  private static void send(HttpExchange exchange, int status, Object body) throws IOException {
    byte[] bytes = JSON.writeValueAsBytes(body);
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    exchange.sendResponseHeaders(status, bytes.length);
    exchange.getResponseBody().write(bytes);
    exchange.close();
  }

  @Override
  public void close() {
    server.stop(0);
    assertThat(faults).as("faults in the conversation").isEmpty();
  }
}
