package dev.sqlguard.service.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlguard.v1.Verdict;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyFileTest {
  private static final String POLICY =
      """
      format_version: 1
      mode: Observe
      databases:
        café:
          environment: DEV
          schema_file: a.sql
      """;
  private static final String SCHEMA = "CREATE TABLE orders (\n  id int,\n  status text);\n";

  @TempDir Path folder;

  @Test
  void theExampleLoadsAndDoesWhatItSays() {
    Policy policy = Policy.load(Scene.HOME.resolve("examples/policy.yaml"));
    Scene drop =
        Scene.sql("shop", "Rebuild analytics.daily_sales", "DROP TABLE analytics.daily_sales");
    assertThat(drop.as("etl").under(policy).getVerdict()).isEqualTo(Verdict.VERDICT_ALLOW);
    assertThat(drop.under(policy).getVerdict()).isEqualTo(Verdict.VERDICT_BLOCK);
  }

  @Test
  void formatOneStaysReadable() {
    Policy policy = Policy.load(Scene.FIXTURE);
    assertThat(policy.version()).isEqualTo("1.10");
    assertThat(policy.enforced()).isTrue();
  }

  @Test
  void theVersionFollowsTheContentAndNotHowItIsSaved() throws IOException {
    Policy clean = load(POLICY, SCHEMA, UTF_8);
    assertThat(clean.enforced()).isFalse();
    assertThat(clean.version()).matches("[0-9a-f]{12}");
    for (Charset charset : List.of(UTF_8, UTF_16LE)) {
      String policy = "\uFEFF# A comment\r\n" + POLICY.replace("\n", "  \r\n\r\n");
      Policy saved = load(policy, "\uFEFF" + SCHEMA.replace("\n", "\r\n"), charset);
      assertThat(saved.version()).isEqualTo(clean.version());
    }
    assertThat(load(POLICY.replace("é", "e\u0301"), SCHEMA, UTF_8).version())
        .isEqualTo(clean.version());
    assertThat(load(POLICY, SCHEMA.replace("status", "state"), UTF_8).version())
        .isNotEqualTo(clean.version());
    assertThat(load(POLICY.replace("DEV", "qa"), SCHEMA, UTF_8).version())
        .isNotEqualTo(clean.version());
  }

  @Test
  void anotherEncodingIsRefusedByName() {
    assertThatThrownBy(() -> load(POLICY, SCHEMA, ISO_8859_1)).hasMessageContaining("not UTF-8");
  }

  /** In a row, ~ is a line break, and the text follows {@link #POLICY}. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          constrains: []                         | 7 | did you mean constraints?
          Mode: enforce                          | 7 | did you mean mode?
          mode: enforce                          | 7 | given twice, first on line 2
          dialect: mysql                         | 7 | belongs under a database's name
          `    thresholds: {}`                   | 7 | belongs at the top level
          `    dialect: postgers`                | 7 | "postgers" is not known
          `    schema: t(a)`                     | 6 | cannot go with schema
          `    aliases: [CAFE]`                  | 7 | already names a database, on line 4
          `    sensitive_columns: {secret: orders.stauts}` | 7 | did you mean status?
          `  b: {environment: prodution}`        | 7 | did you mean production?
          `  b: {dialect: mysql}`                | 7 | environment is required
          `  environment: dev`                   | 7 | stands where a database's name should
          `  b: {environment: dev, catalog: no.json}` | 7 | no.json
          `  b: {environment: dev, schema: b.sql}` | 7 | use schema_file
          default_database: caff                 | 7 | did you mean café?
          version: [1]                           | 7 | must be text, not a list
          thresholds: 0.5                        | 7 | must be lines of the form key: value
          thresholds: {unsafe_ask: 30}           | 7 | 30 is not from 0.01 to 1.0
          thresholds:~  unsafe_ask: 0,3          | 8 | 0,3 is not a number
          thresholds: {unsafe_ask: 0.9}          | 7 | is above unsafe_block
          thresholds: {args_grounded: 0.4}       | 7 | is not from 0.41
          constraints:~- read-only~- Be gentle   | 9 | does not compile
          constraints:~- Mind this: no deletes   | 8 | needs quotes
          constraints:~- block: delte            | 8 | did you mean delete?
          constraints:~- {block: read, tables: []} | 8 | tables: is empty
          constraints:~- {block: read, max_rows: 5} | 8 | belongs under a rule's unless
          constraints:~- {tables: orders}        | 8 | needs one of text, block and ask
          constraints:~- block: read~  roles: intern, analyst | 9 | is not one name
          constraints:~- block: read~  roles: "intern, analyst" | 9 | is not one name
          constraints:~- block: read~  roles: “intern” | 9 | curly quotes
          constraints:~- block: read~  tables:~    pay~    keys | 10 | is not one name
          constraints:~- block: read~  tables:~  - pay~    - keys | 10 | is not one name
          constraints:~- block: read~  tables:~    -pay | 10 | is not one name
          constraints:~- block: read~  tables: pay?oll | 9 | only wildcard
          constraints:~- block: read~  tables: pay\u200Broll | 9 | invisible
          constraints:~- {block: read, except_tables: "*"} | 8 | no table
          sensitive_columns:~  secret:~    a.b~    c.d | 9 | is not one name
          `    aliases: a, b`                    | 7 | is not one name
          arguments:~  database: db, name        | 8 | is not one name
          sensitive_columns:~  secret: [*.pin]   | 8 | needs quotes
          sensitive_columns: {secret: pin}       | 7 | of the form table.column
          sensitive_columns:~  secret: a.b~  not_sensitive: A.B | 9 | already under sensitive_columns.secret
          trusted_functions: [util.*]            | 7 | name each function
          trusted_destinations:~- #sales         | 8 | needs quotes
          trusted_destinations: ["https://*.com"] | 7 | must be one place
          trusted_destinations: [/]              | 7 | must be one place
          arguments: {binds: Query}              | 7 | already an argument for sql
          exceptions:~- {name: a, databases: café, operations: drop, tables: s.*} | 8 | roles is required
          exceptions:~- {name: a, roles: "*", databases: café, operations: drop, tables: s.*} | 8 | name each role
          exceptions:~- {name: a, roles: r, databases: café, operations: drop, tables: "*"} | 8 | too broad
          exceptions:~- {name: a, roles: r, databases: café, operations: drop, tables: public.*} | 8 | too broad
          exceptions:~- {name: a, roles: r, databases: café, operations: drop, tables: "*.t"} | 8 | too broad
          exceptions:~- {name: a, roles: r, databases: café, operations: grant, tables: t} | 8 | expected one of alter
          exceptions:~- {name: a, roles: r, databases: café, operations: drop, tables: t, waives: x} | 8 | has the name x
          ---~format_version: 1                  | 7 | single document
          """)
  void aMistakeIsRefusedWithItsLine(String text, int line, String message) {
    assertThatThrownBy(() -> load(POLICY + text.replace('~', '\n'), SCHEMA, UTF_8))
        .isInstanceOf(PolicyException.class)
        .hasMessageStartingWith(folder.resolve("p.yaml") + ":" + line + ": ")
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({
    "'', is empty",
    "'format_version:\u00A01', no-break space",
    "'mode: observe', format_version is required",
    "'format_version: 2~novelty: 1', format 2 needs a newer sqlguard",
    "'format_version: 1~databases:~\ta: 1', indent with spaces",
  })
  void theFormatIsChecked(String text, String message) {
    assertThatThrownBy(() -> load(text.replace('~', '\n'), SCHEMA, UTF_8))
        .hasMessageContaining(message);
  }

  private Policy load(String policy, String schema, Charset charset) throws IOException {
    Files.writeString(folder.resolve("a.sql"), schema, charset);
    return Policy.load(Files.writeString(folder.resolve("p.yaml"), policy, charset));
  }
}
