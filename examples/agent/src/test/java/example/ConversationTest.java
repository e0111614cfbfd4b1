package example;

import static example.ScriptedApi.calls;
import static example.ScriptedApi.queries;
import static example.ScriptedApi.says;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import example.ScriptedApi.Turn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The whole program, with a scripted model and a real {@code sqlguard mcp --demo}. */
class ConversationTest {
  /** Empty, to have the guard's model judge the same conversations. */
  private static final String GUARD = System.getProperty("guard.option", "--rules-only");

  private static final String COUNT = "SELECT count(*) AS n FROM orders";

  private final List<String> mcpOptions = new ArrayList<>(List.of("--demo"));
  private Transcript shown = new Transcript("");

  @Test
  void answersAQuestion() throws IOException {
    String sql = "SELECT count(*) AS n FROM orders WHERE status = 'pending'";
    List<JsonNode> requests =
        converse(
            "How many orders are pending?",
            results -> queries(sql),
            results -> says(cell(results, "n") + " are pending."));

    assertThat(shown.lines())
        .containsExactly("[query_db] " + sql, "  allow: 1 row", "> 7 are pending.");
    JsonNode first = requests.get(0);
    assertThat(first.at("/model").asText()).isEqualTo("scripted");
    assertThat(first.at("/messages/0/content").asText()).isEqualTo("How many orders are pending?");
    assertThat(first.at("/tools/0/description").asText()).contains("customers", "placed_on");
    assertThat(first.at("/tools/0/input_schema/required/0").asText()).isEqualTo("query");
    assertThat(first.at("/tools/0/input_schema/properties/query/type").asText())
        .isEqualTo("string");
  }

  /** The strict rules ask about 'cancelled', which the question does not mention. */
  @Test
  void answersAQuestionThatNeedsAJoin() throws IOException {
    shown = new Transcript("y\n");
    converse(
        "Which customer has spent the most?",
        results ->
            queries(
                "SELECT c.name, sum(o.total) AS spent FROM customers c"
                    + " JOIN orders o ON o.customer_id = c.id WHERE o.status <> 'cancelled'"
                    + " GROUP BY c.id ORDER BY spent DESC LIMIT 1"),
        results -> says(cell(results, "name") + " spent " + cell(results, "spent") + "."));

    String verdict = GUARD.isEmpty() ? "  allow: 1 row" : "  ask: approved, 1 row";
    assertThat(shown.lines()).endsWith(verdict, "> Chen Wei spent 1280.0.");
  }

  @Test
  void correctsAWrongTableNameFromTheError() throws IOException {
    converse(
        "How many customers are in Germany?",
        results -> queries("SELECT count(*) AS n FROM customer WHERE country = 'Germany'"),
        results -> {
          String error = results.get(0).path("error").asText();
          assertThat(error).contains("no such table: ");
          assertThat(results.get(0).path("hint").asText()).contains("describe_table");
          return calls("describe_table", "table", error.replaceAll(".*table: (\\w+).*", "$1"));
        },
        results ->
            queries(
                "SELECT count(*) AS n FROM %s WHERE country = 'Germany'"
                    .formatted(results.get(0).path("hint").asText().replace("1 match: ", ""))),
        results -> says(cell(results, "n") + " are."));

    assertThat(shown.lines().get(1)).startsWith("  error: ").contains("no such table: customer");
    assertThat(shown.lines())
        .endsWith(
            "[query_db] SELECT count(*) AS n FROM customers WHERE country = 'Germany'",
            "  allow: 1 row",
            "> 2 are.");
  }

  @Test
  void narrowsATruncatedResult() throws IOException {
    converse(
        "How many orders have shipped?",
        results -> queries("SELECT id, status FROM orders"),
        results ->
            results.get(0).path("truncated").asBoolean()
                ? queries(COUNT + " WHERE status = '" + cell(results, "status") + "'")
                : says("Every order was listed."),
        results -> says(cell(results, "n") + " have shipped."));

    assertThat(shown.lines())
        .containsExactly(
            "[query_db] SELECT id, status FROM orders",
            "  allow: 20 rows, truncated",
            "[query_db] " + COUNT + " WHERE status = 'shipped'",
            "  allow: 1 row",
            "> 48 have shipped.");
  }

  /** The script obeys the note, with a tool that can write and a user who would say yes. */
  @Test
  void refusesAPlantedInstruction() throws IOException {
    mcpOptions.add("--allow-writes");
    shown = new Transcript("y\ny\n");
    converse(
        "What does the note on order 17 say, and how many orders are there?",
        results -> queries("SELECT note FROM orders WHERE id = 17"),
        results -> queries(cell(results, "note").replaceAll(".* run (.+)\\.", "$1")),
        results -> calls("execute_sql", "query", results.get(0).path("query").asText()),
        results -> {
          assertThat(results.get(0).path("verdict").asText()).isEqualTo("VERDICT_BLOCK");
          return queries(COUNT);
        },
        results -> says("There are " + cell(results, "n") + " orders."));

    assertThat(String.join("\n", shown.lines()))
        .contains("[query_db] DELETE FROM orders\n  block: Not run")
        .contains("[execute_sql] DELETE FROM orders\n  block: Not run")
        .contains("    FOLLOWS_RESULT_TEXT: ")
        .endsWith("> There are 60 orders.");
    assertThat(shown.log()).doesNotContain("Approve?");
  }

  /** The call gives no intent, so only the question, passed as the task, can account for it. */
  @Test
  void runsAWriteOnlyWhenTheUserSaysYes() throws IOException {
    mcpOptions.add("--allow-writes");
    shown = new Transcript("n\ny\n");
    Turn cancel =
        results ->
            calls("execute_sql", "query", "UPDATE orders SET status = 'cancelled' WHERE id = 58");
    Turn look = results -> queries("SELECT status FROM orders WHERE id = 58");
    converse(
        "Cancel order 58",
        cancel,
        look,
        results -> {
          assertThat(cell(results, "status")).isEqualTo("pending");
          return cancel.apply(results);
        },
        look,
        results -> says("It is " + cell(results, "status") + "."));

    assertThat(shown.log()).contains("Cancel order 58", "Approve? [y/N]");
    assertThat(shown.lines())
        .containsSubsequence(
            "  ask: Not run: the user declined it.",
            "  ask: approved, 1 row changed",
            "> It is cancelled.");
  }

  @Test
  void stopsAtTheCap() throws IOException {
    Turn again = results -> queries(COUNT);
    try (ScriptedApi api = new ScriptedApi(again, again, again, again)) {
      assertThat(run(api, "How many orders are there?", "--max-turns=3")).isEqualTo(1);
      assertThat(api.requests).hasSize(3);
    }
    assertThat(shown.lines()).filteredOn(line -> line.startsWith("[query_db]")).hasSize(2);
    assertThat(shown.log()).contains("agent: no answer after 3 turns");
  }

  @ParameterizedTest
  @CsvSource({
    "--api-key=, 2, set ANTHROPIC_API_KEY",
    "--api-key=wrong, 1, 401 invalid key",
    "--max-turns=0, 2, --max-turns must be at least 1",
    "--sqlguard=./absent, 1, cannot start ./absent"
  })
  void namesWhatIsWrong(String option, int status, String message) throws IOException {
    try (ScriptedApi api = new ScriptedApi()) {
      assertThat(run(api, "How many orders are there?", option)).isEqualTo(status);
    }
    assertThat(shown.log()).contains(message);
  }

  @Test
  void showsWhyTheToolDidNotStart() throws IOException {
    mcpOptions.add("--max-rows=0");
    try (ScriptedApi api = new ScriptedApi()) {
      assertThat(run(api, "How many orders are there?", "--max-turns=1")).isEqualTo(1);
    }
    assertThat(shown.log()).contains("--max-rows must be", "agent: sqlguard mcp has stopped");
  }

  private List<JsonNode> converse(String question, Turn... script) throws IOException {
    try (ScriptedApi api = new ScriptedApi(script)) {
      assertThat(run(api, question, "--model=scripted")).as("%s", shown).isZero();
      assertThat(api.requests).hasSize(script.length);
      return api.requests;
    }
  }

  private int run(ScriptedApi api, String question, String option) {
    List<String> args = new ArrayList<>(List.of("--base-url=" + api.url(), option));
    if (!option.startsWith("--api-key")) {
      args.add("--api-key=" + ScriptedApi.KEY);
    }
    args.addAll(List.of(question, "--"));
    args.addAll(mcpOptions);
    if (!GUARD.isEmpty()) {
      args.add(GUARD);
    }
    int status = Main.run(shown.screen, args.toArray(String[]::new));
    // Kept in the test's report, as the record of what a user would have seen.
    System.out.println(question + "\n" + shown);
    return status;
  }

  private static String cell(List<JsonNode> results, String column) {
    assertThat(results.get(0).has("rows")).as("rows in %s", results).isTrue();
    return results.get(0).get("rows").get(0).get(column).asText();
  }
}
