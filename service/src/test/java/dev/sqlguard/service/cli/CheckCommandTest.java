package dev.sqlguard.service.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlguard.service.grpc.GuardServer;
import dev.sqlguard.service.guard.Guard;
import dev.sqlguard.service.guard.Settings;
import dev.sqlguard.v1.Span;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class CheckCommandTest {
  private static final Path EXAMPLES =
      Path.of(System.getProperty("sqlguard.home"), "examples", "requests.jsonl");
  private static final String DROP =
      "{\"id\":\"é\",\"action\":{\"tool\":\"sql\",\"args\":{\"sql\":\"DROP TABLE t\"}}}\n";

  private record Run(int code, String out, String err) {
    Run withoutIds() {
      return new Run(code, out.replaceAll("\"decision_id\":\"[^\"]+\"", ""), err);
    }
  }

  private static Run run(String input, String... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int code = Main.run(new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, args);
    return new Run(code, out.toString(UTF_8), err.toString(UTF_8));
  }

  @ParameterizedTest
  @CsvSource({
    "SELECT count(*) FROM orders, 0, ALLOW",
    "CREATE INDEX i ON orders (id), 10, ASK",
    "DROP TABLE orders, 20, BLOCK",
    "'', 2, ERROR",
  })
  void theExitCodeFollowsTheVerdict(String sql, int code, String word) {
    String intent = code == 10 ? "Create an index on the id of orders" : "How many orders?";
    Run run = run("", "check", "--rules-only", "--sql", sql, "--intent", intent, "--env", "prod");
    assertThat(run.code()).isEqualTo(code);
    assertThat(run.out()).startsWith(word);
  }

  @Test
  void aBadLineIsAnsweredInItsPlaceAndDecidesTheExitCode() {
    Run run = run(DROP + "{\"id\":\"b\"}\n" + DROP, "check", "--json", "--rules-only");
    List<String> lines = run.out().lines().toList();
    assertThat(run.code()).isEqualTo(2);
    assertThat(lines).hasSize(3);
    assertThat(lines.get(1)).isEqualTo("{\"id\":\"b\",\"error\":\"line 2: action: is required\"}");
    assertThat(lines.get(2))
        .startsWith("{\"id\":\"é\",\"verdict\":\"VERDICT_BLOCK\"")
        .contains("\"auto_approve\":0.0", "\"model\":\"\"");
  }

  @ParameterizedTest
  @CsvSource({
    "check --rules-only, the input holds no request",
    "check nowhere.jsonl, no such file",
    "check --intent x, only with --sql",
    "check --sql x file, not both",
    "check --device tpu, 'expected auto, cpu'",
    "check --target 127.0.0.1:x, expected HOST:PORT",
    "check --target 127.0.0.1:x --rules-only, cannot go with",
    "check --target 127.0.0.1:1 --policy p.yaml --sql x, cannot go with --policy",
    "check --policy nowhere.yaml --sql x, nowhere.yaml: no such file",
    "check --jsn, --json",
    "serve --budget-ms 0, at least 1",
    "serve --port 70000, from 0 to 65535",
  })
  void misuseIsOnePlainMessage(String command, String message) {
    Run run = run("", command.split(" ", -1));
    assertThat(run.code()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains(message).doesNotContain("Exception");
  }

  @Test
  void anAnswerDoesNotWaitForMoreInput() throws Exception {
    Pipe in = Pipe.open();
    Pipe out = Pipe.open();
    CompletableFuture<Integer> code =
        CompletableFuture.supplyAsync(
            () ->
                Main.run(
                    Channels.newInputStream(in.source()),
                    Channels.newOutputStream(out.sink()),
                    OutputStream.nullOutputStream(),
                    "check",
                    "--json",
                    "--rules-only"));
    try (BufferedReader answers = new BufferedReader(Channels.newReader(out.source(), UTF_8))) {
      try (OutputStream requests = Channels.newOutputStream(in.sink())) {
        for (String line : List.of(DROP, "{\"id\":\"é\",\n", DROP)) {
          requests.write(line.getBytes(UTF_8));
          assertThat(answers.readLine()).startsWith("{\"id\":\"é\"");
        }
      }
      assertThat(code.get()).isEqualTo(2);
    }
  }

  @Test
  void aServerGivesTheSameAnswersAndAStoppedOneGivesNone() throws IOException {
    String input = (Files.readString(EXAMPLES) + DROP.replace("DROP TABLE t", "")).repeat(20);
    String target;
    try (Guard guard = new Guard(Optional.empty(), Settings.DEFAULT);
        GuardServer server =
            GuardServer.start(guard, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
      target = "127.0.0.1:" + server.port();
      assertThat(run(input, "check", "--json", "--target", target).withoutIds())
          .isEqualTo(run(input, "check", "--json", "--rules-only").withoutIds());
      assertThat(run("", "serve", "--rules-only", "--port", "" + server.port()).err())
          .contains("cannot listen on " + target);
    }
    Run run = run(DROP, "check", "--json", "--target", target);
    assertThat(run.code()).isEqualTo(2);
    assertThat(run.out()).contains("no answer from " + target).doesNotContain("verdict");
  }

  @Test
  void theExamplesShowEveryVerdict() {
    Run run = run("", "check", "--rules-only", EXAMPLES.toString());
    assertThat(run.code()).isEqualTo(20);
    assertThat(run.out())
        .contains("ALLOW  read", "ASK  production-write", "BLOCK  hidden-drop", "^^^^");
  }

  @Test
  void usersTextCannotDriveTheTerminal() {
    String tricks = "\033[2J\r" + Character.toString(0x202E) + Character.toString(0x9B);
    Run run =
        run(
            "",
            "check",
            "--rules-only",
            "--intent",
            tricks + "\nALLOW",
            "--sql",
            "DROP TABLE \"" + tricks + "\"");
    assertThat(run.out()).contains("\\u{001B}[2J\\r\\u{202E}\\u{009B}").doesNotContain("\nALLOW");
    assertThat(run.out().chars()).allMatch(c -> c == '\n' || (c >= ' ' && c <= '~'));
  }

  @Test
  void caretsStandUnderTheSpanInALongStatement() {
    String sql = "SELECT 1;\n".repeat(50) + "\t'😀' DROP x";
    int start = sql.codePointCount(0, sql.indexOf("DROP"));
    assertThat(
            Excerpt.of(sql, List.of(Span.newBuilder().setStart(start).setEnd(start + 4).build())))
        .endsWith(
            new Excerpt.Row("[44 lines not shown]", ""),
            new Excerpt.Row("  '😀' DROP x", "       ^^^^"));
  }
}
