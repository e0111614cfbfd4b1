package dev.sqlguard.service.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.condition.OS.LINUX;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.util.JsonFormat;
import com.google.protobuf.util.Structs;
import com.google.protobuf.util.Values;
import dev.sqlguard.service.config.Policy;
import dev.sqlguard.service.guard.Audit;
import dev.sqlguard.service.guard.AuditException;
import dev.sqlguard.service.guard.Cutoff;
import dev.sqlguard.service.guard.Guard;
import dev.sqlguard.service.guard.Oversight;
import dev.sqlguard.service.guard.Settings;
import dev.sqlguard.v1.Action;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.CheckResponse;
import dev.sqlguard.v1.Context;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class AuditLogTest {
  private static final String WITH_VALUES =
      """
      {"id": "r1", "intent": "Tidy up for Quill\\u2028é", "constraints": ["be kind to Quill"],
       "action": {"tool": "sql.execute", "args": {
         "statement": ["DELETE FROM t WHERE id = 'Quill'", "SELECT ?"], "params": ["Quill"],
         "database": "postgres://u:Quill@h/d", "note": {"Quill": "DROP TABLE Quill"}}},
       "context": {"notes": "Quill", "schema": "t(id, Quill)"},
       "history": [{"action": {"tool": "find", "args": {"q": "Quill"}}, "result": "none, Quill"}]}
      """;

  @TempDir Path folder;

  private static Guard guard(Audit audit) {
    return new Guard(Optional.empty(), Settings.DEFAULT, Policy.NONE, new Oversight(false, audit));
  }

  private static CheckResponse check(Guard guard, CheckRequest request) {
    return guard.checkInBulk(request, Cutoff.never(), Cutoff.never()).join();
  }

  private static CheckRequest sql(String dialect, String sql) {
    return CheckRequest.newBuilder()
        .setAction(Action.newBuilder().setTool("db").setArgs(Structs.of("query", Values.of(sql))))
        .setContext(Context.newBuilder().setDialect(dialect))
        .build();
  }

  private String entry(CheckRequest request, boolean keepValues) throws IOException {
    Path file = folder.resolve("audit");
    try (Guard guard = guard(AuditLog.open(file, keepValues))) {
      assertThat(check(guard, request).getDecisionId()).isSubstringOf(Files.readString(file));
    }
    return Files.readString(file);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
          postgresql => SELECT a FROM t WHERE b = 'Quill' AND c = 77 OR d = TRUE => SELECT a FROM t WHERE b = '?' AND c = ? OR d = ?
          postgresql => SELECT $x$Quill$x$, E'\\'Quill', $1 /* Quill */ FROM t -- Quill => SELECT '?', '?', $1 /* ? */ FROM t /* ? */
          postgresql => SELECT "a" FROM "T" WHERE b = "Quill" => SELECT "a" FROM "T" WHERE b = ?
          postgresql => DROP TABLE orders => DROP TABLE orders
          postgresql => UPDATE t SET a = 'Quill' WHERE b = 1 => UPDATE t SET a = '?' WHERE b = ?
          postgresql => CALL purge('Quill') => CALL purge('?')
          postgresql => ALTER USER app PASSWORD 'Quill' => ALTER USER app PASSWORD '?'
          mysql => SELECT `a` FROM t WHERE b = "Quill" # Quill => SELECT `a` FROM t WHERE b = '?' /* ? */
          sqlite => SELECT "t".a FROM "t" WHERE b IN ("Quill") => SELECT "t".a FROM "t" WHERE b IN (?)
          other => SELECT a FROM t WHERE b = 'Quill' LIMIT 5 => SELECT a FROM t WHERE b = '?' LIMIT ?
          """)
  void sqlKeepsItsShape(String dialect, String sql, String redacted) throws IOException {
    JsonNode entry = new ObjectMapper().readTree(entry(sql(dialect, sql), false));
    assertThat(entry.at("/request/action/args/query").asText().strip()).isEqualTo(redacted);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 'Quill",
        "SELECT 1 /* Quill",
        "UPDATE t SET a = 'O'Quill', b = 'D'Quill'",
        "UPDATE t SET a = 'the girls' Quill and boys' pens'",
        "SELECT 'it\\'s Quill' FROM t WHERE a = 'it\\'s'",
        "SELECT \"a\\\" Quill \\\"b\"",
        "SELECT a FROM t WHERE b = \"Quill\"",
        "SELECT a FROM t WHERE b IN (\"x\", \"Quill\") OR b LIKE \"Quill\" OR b <> \"Quill\"",
        "INSERT INTO t (a) VALUES (1), (\"Quill\")",
        "UPDATE t SET a = ‘Quill’ WHERE b = 1",
        "ALTER TABLE t ALTER a SET DEFAULT “Ada Quill Smith”",
        "Find the address of Ada Quill",
        "Select the patients named Ada Quill please",
        "COPY t FROM stdin;\n1\tQuill\n\\.",
        "CREATE USER app IDENTIFIED BY Quill",
        "SET app.user = Quill",
        "PRAGMA key = \"Quill\"",
        "DO $$ BEGIN PERFORM Quill; END $$",
      })
  void noReadingOfOddTextShowsAValue(String text) throws IOException {
    for (String dialect : new String[] {"", "postgresql", "mysql", "sqlite"}) {
      assertThat(entry(sql(dialect, text), false)).as(dialect).doesNotContainIgnoringCase("quill");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void valuesStayOnlyWhenAskedFor(boolean keepValues) throws IOException {
    CheckRequest.Builder request = CheckRequest.newBuilder();
    JsonFormat.parser().merge(WITH_VALUES, request);
    String line = entry(request.build(), keepValues);
    JsonNode entry = new ObjectMapper().readTree(line);
    assertThat(line).isASCII().hasLineCount(1).contains("DELETE FROM t WHERE id = ");
    assertThat(entry.get("redacted").asBoolean()).isEqualTo(!keepValues);
    assertThat(entry.at("/response/findings").toString().contains("Quill")).isEqualTo(keepValues);
    assertThat(line.contains("Quill")).isEqualTo(keepValues);
    CheckRequest.Builder logged = CheckRequest.newBuilder();
    JsonFormat.parser().merge(entry.get("request").toString(), logged);
    assertThat(logged.build().equals(request.build())).isEqualTo(keepValues);
  }

  @Test
  void theDatabaseIsKeptUnderThePolicysNameForIt() throws IOException {
    Path file = folder.resolve("log");
    Policy policy =
        Policy.load(
            Files.writeString(folder.resolve("p"), "format_version: 1\narguments: {database: db}"));
    CheckRequest.Builder request = sql("", "SELECT 1").toBuilder();
    request.getActionBuilder().getArgsBuilder().putFields("db", Values.of("shop"));
    Oversight oversight = new Oversight(false, AuditLog.open(file, false));
    try (Guard guard = new Guard(Optional.empty(), Settings.DEFAULT, policy, oversight)) {
      check(guard, request.build());
    }
    assertThat(file).content().contains("\"db\":\"shop\"");
  }

  @Test
  @EnabledOnOs(LINUX)
  void aWriteThatHangsFailsItsCheckAndTheLogRecovers() throws Exception {
    Path pipe = folder.resolve("pipe");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
    BlockingQueue<Boolean> health = new LinkedBlockingQueue<>();
    CheckRequest large = sql("", "SELECT '" + "x".repeat(200_000) + "'");
    try (RandomAccessFile otherEnd = new RandomAccessFile(pipe.toFile(), "rw");
        Guard guard = guard(AuditLog.open(pipe, true, Duration.ofSeconds(1)))) {
      guard.audit().watch(health::add);
      assertThatThrownBy(() -> check(guard, large)).hasCauseInstanceOf(AuditException.class);
      InputStream in = Channels.newInputStream(otherEnd.getChannel());
      assertThat(health).containsExactly(true, false);
      health.clear();
      assertThat(in.readNBytes(190_000)).startsWith((byte) '{');
      assertThat(health.take()).isTrue();
      assertThat(guard.audit().failures()).isEqualTo(1);
    }
  }
}
