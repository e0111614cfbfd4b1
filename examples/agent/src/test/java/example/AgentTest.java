package example;

import static example.ScriptedApi.calls;
import static example.ScriptedApi.queries;
import static example.ScriptedApi.says;
import static example.ScriptedApi.text;
import static example.ScriptedApi.use;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.anthropic.client.AnthropicClient;
import com.anthropic.client.okhttp.AnthropicOkHttpClient;
import com.fasterxml.jackson.databind.JsonNode;
import example.ScriptedApi.Reply;
import example.ScriptedApi.Turn;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The shapes that a reply can take. These tests share one {@code sqlguard mcp}. */
class AgentTest {
  private static final Transcript shown = new Transcript("");
  private static Tools tools;

  @BeforeAll
  static void start() {
    String command = System.getenv().getOrDefault("SQLGUARD_COMMAND", "../../sqlguard");
    tools = new Tools(List.of((command + " mcp --demo --rules-only").split(" +")), shown.screen);
  }

  @AfterAll
  static void stop() {
    tools.close();
  }

  @BeforeEach
  void clear() {
    shown.clear();
  }

  @Test
  void answersEveryCallOfATurnEvenIfOneFails() throws IOException {
    converse(
        results ->
            queries(
                "SELECT count(*) AS n FROM orders",
                "SELECT count(*) AS n FROM nowhere",
                "SELECT count(*) AS n FROM customers"),
        results -> says(results.stream().map(r -> r.at("/rows/0/n").asInt(-1)).toList() + "."));

    assertThat(shown.lines()).endsWith("> [60, -1, 8].");
  }

  @Test
  void tellsTheModelOfAToolThatDoesNotExist() throws IOException {
    converse(
        results -> calls("run_sql", "query", "SELECT 1"),
        results -> says(results.get(0).has("error") ? "No such tool." : "It ran."));

    assertThat(shown.lines().get(1)).startsWith("  error: ");
    assertThat(shown.lines()).endsWith("> No such tool.");
  }

  @Test
  void sendsAPausedTurnBackWithItsThinking() throws IOException {
    Map<String, ?> thought = Map.of("type", "thinking", "thinking", "Hm.", "signature", "signed");
    List<JsonNode> requests =
        converse(
            results -> new Reply("pause_turn", List.of(thought, text("Wait."))),
            results -> new Reply("stop_sequence", List.of(text("Done."))));

    assertThat(requests.get(1).get("messages")).hasSize(2);
    assertThat(requests.get(1).at("/messages/1/content/0/signature").asText()).isEqualTo("signed");
    assertThat(shown.lines()).containsExactly("> Wait.", "> Done.");
  }

  @ParameterizedTest
  @CsvSource({
    "max_tokens, cut off",
    "model_context_window_exceeded, context window",
    "refusal, declined",
    "something_new, unknown stop reason: something_new",
    ", unknown stop reason: none"
  })
  void runsNoCallOfAReplyThatStoppedShort(String reason, String message) {
    Reply reply = new Reply(reason, List.of(text("So far"), use("query_db", "query", "SELECT 1")));

    assertThatThrownBy(() -> converse(results -> reply)).hasMessageContaining(message);
    assertThat(shown.lines()).containsExactly("> So far");
  }

  @Test
  void spellsOutControlCharactersAndKeepsOtherText() throws IOException {
    converse(
        results -> queries("SELECT 'Zoë 東京' || char(27, 8238) AS v\n-- \u001b[2J"),
        results -> says(results.get(0).at("/rows/0/v").asText() + "\n  allow: forged"));

    assertThat(shown.lines())
        .containsExactly(
            "[query_db] SELECT 'Zoë 東京' || char(27, 8238) AS v\\n-- \\u{001B}[2J",
            "  allow: 1 row",
            "> Zoë 東京\\u{001B}\\u{202E}",
            ">   allow: forged");
  }

  @ParameterizedTest
  @CsvSource({"y, true", "' YES ', true", "n, false", "yes but no, false", "'', false"})
  void approvesOnlyOnAYes(String typed, boolean approved) throws IOException {
    assertThat(new Transcript(typed).screen.approves("Run it?")).isEqualTo(approved);
  }

  private static List<JsonNode> converse(Turn... script) throws IOException {
    try (ScriptedApi api = new ScriptedApi(script)) {
      AnthropicClient client =
          AnthropicOkHttpClient.builder().apiKey(ScriptedApi.KEY).baseUrl(api.url()).build();
      try {
        new Agent(client, "scripted", 10, tools, shown.screen).answer("How big is the shop?");
      } finally {
        client.close();
      }
      return api.requests;
    }
  }
}
