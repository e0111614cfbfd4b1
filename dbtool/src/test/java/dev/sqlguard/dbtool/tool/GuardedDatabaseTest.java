package dev.sqlguard.dbtool.tool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sqlguard.dbtool.db.Database;
import dev.sqlguard.dbtool.run.Caps;
import dev.sqlguard.dbtool.run.Login;
import dev.sqlguard.dbtool.run.Snapshots;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.service.config.Policy;
import dev.sqlguard.v1.CheckResult;
import dev.sqlguard.v1.DegradedReason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GuardedDatabaseTest {
  private static final Client AGREEABLE =
      new Client() {
        @Override
        public boolean cancelled() {
          return false;
        }

        @Override
        public boolean canAsk() {
          return true;
        }

        @Override
        public Answer ask(String question) {
          return Answer.APPROVED;
        }
      };

  @TempDir Path folder;

  @BeforeEach
  void buildAndSnapshot() throws SQLException, IOException {
    run(
        url(),
        """
        CREATE TABLE customers (id INTEGER PRIMARY KEY, email TEXT);
        CREATE TABLE orders (id INTEGER PRIMARY KEY, status TEXT);
        CREATE TABLE "group" ("order" INTEGER, size INTEGER);
        CREATE VIEW people AS SELECT id AS k FROM customers
        """);
    Snapshots.take(new Database(url(), "")).whole().write(folder.resolve("catalog.json"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CREATE VIEW v AS SELECT email AS z FROM customers | SELECT z FROM v | returns email, uses customers
          DROP VIEW people; CREATE VIEW people AS SELECT email AS k FROM customers | SELECT k FROM people | returns email
          ALTER TABLE orders ADD api_key TEXT | SELECT * FROM orders | returns api_key
          CREATE TRIGGER t AFTER INSERT ON orders BEGIN DELETE FROM customers; END | INSERT INTO orders VALUES (1, 'a') | runs delete on customers
          ALTER TABLE orders ADD weight REAL | SELECT * FROM orders |
          CREATE TABLE stock (qty INTEGER) | SELECT * FROM stock |
          CREATE TABLE leads (email TEXT) | SELECT email FROM leads |
          CREATE TABLE stock (qty INTEGER) | SELECT k, email FROM people, customers |
          """)
  void aPolicysOldSnapshotHidesNothing(String migration, String query, String unseen)
      throws SQLException, IOException {
    run(url(), migration);
    ObjectNode answer = under("catalog: catalog.json").execute(query, "", AGREEABLE);
    assertThat(answer.path("error").asText())
        .isEqualTo(
            unseen == null
                ? ""
                : "Not run: the policy's schema is out of date, so the guard did not see that it "
                    + unseen
                    + ".");
  }

  @Test
  void whatTheAgentMadeIsNotOutOfDate() throws SQLException, IOException {
    GuardedDatabase tools = under("catalog: catalog.json");
    tools.execute("CREATE VIEW v AS SELECT status FROM orders", "", AGREEABLE);
    assertThat(tools.query("SELECT status FROM v", "", AGREEABLE).toString())
        .startsWith("{\"rows\":[]");
  }

  @Test
  void aPolicyForAnotherEngineLetsNothingRun() throws SQLException, IOException {
    ObjectNode answer = under("dialect: mysql").execute("DELETE FROM orders", "", AGREEABLE);
    assertThat(answer.path("error").asText()).contains("another dialect");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"DELETE FROM orders --\0\n WHERE id = 1", "UPDATE orders SET status = '\ud83d'"})
  void textThatWouldArriveChangedCannotBeApproved(String query) throws SQLException, IOException {
    assertThat(under("dialect: sqlite").execute(query, "", AGREEABLE).path("error").asText())
        .contains("a NUL or half");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          | json_extract('{}', email) | bad JSON path
          SQLGUARD_TEST_POSTGRESQL_URL | email::int = 1 | invalid input syntax for type integer
          SQLGUARD_TEST_POSTGRESQL_URL | email::json IS NULL | invalid input syntax for type json
          SQLGUARD_TEST_POSTGRESQL_URL | email::regclass IS NULL | relation
          SQLGUARD_TEST_MARIADB_URL | extractvalue('<a/>', concat('^', lower('ADA'))) | XPATH syntax error
          """)
  void anErrorQuotesTheStatementButNoRow(String variable, String filter, String told)
      throws SQLException {
    GuardedDatabase tools = tools(variable == null ? url() : server(variable), Policy.NONE);
    String count = "SELECT count(*) FROM (SELECT lower('ADA_L') AS email) AS t WHERE ";
    assertThat(tools.query(count + filter, "", AGREEABLE).path("error").asText())
        .contains(told)
        .doesNotContain("ada");
    assertThat(tools.query(count + "emial = 1", "", AGREEABLE).path("error").asText())
        .contains("emial");
  }

  @Test
  void reservedWordsAreListedInQuotes() throws SQLException {
    assertThat(new LiveSchema(new Database(url(), "")).latest().overview())
        .contains("\"group\"(\"order\" INTEGER, size INTEGER)");
  }

  @Test
  void theModelIsToldOnlyOfWhatTheRoleMayUse() throws SQLException {
    String server = server("SQLGUARD_TEST_POSTGRESQL_URL");
    run(server, "DROP DATABASE IF EXISTS rights_test");
    run(server, "CREATE DATABASE rights_test");
    run(server, "DROP ROLE IF EXISTS rights_test; CREATE ROLE rights_test");
    String url = server.replace("/postgres?", "/rights_test?");
    run(
        url,
        """
        CREATE TABLE "user" (id int, email text); GRANT SELECT (id) ON "user" TO rights_test;
        CREATE TABLE payroll (pay int);
        CREATE SCHEMA closed; CREATE TABLE closed.t (n int); GRANT SELECT ON closed.t TO rights_test
        """);
    Schema schema =
        new LiveSchema(new Database(url + "&options=-c%20role=rights_test", "")).latest();
    assertThat(schema.overview()).isEqualTo("Tables:\n\"user\"(id integer)");
    assertThat(schema.textFor(List.of())).contains("payroll", "email");
  }

  private GuardedDatabase under(String setting) throws SQLException, IOException {
    String yaml = "format_version: 1\ndatabases: {shop: {environment: dev, " + setting + "}}";
    return tools(url(), Policy.load(Files.writeString(folder.resolve("policy.yaml"), yaml)));
  }

  private static String server(String variable) {
    String url = System.getenv().getOrDefault(variable, "");
    assumeTrue(!url.isEmpty() || System.getenv("SQLGUARD_TEST_REQUIRE_SERVERS") != null);
    return url;
  }

  private static GuardedDatabase tools(String url, Policy policy) throws SQLException {
    Database database = new Database(url, "");
    return new GuardedDatabase(
        database,
        Login.of(database),
        new LiveSchema(database),
        request ->
            CheckResult.newBuilder()
                .setResponse(
                    policy.strict(
                        policy.analyze(request, Deadline.NONE),
                        DegradedReason.DEGRADED_REASON_UNSPECIFIED))
                .build(),
        policy,
        new Brief("", "", List.of()),
        new Caps(20, 32_768, Duration.ofSeconds(30)));
  }

  private String url() {
    return "jdbc:sqlite:" + folder.resolve("shop.db");
  }

  private static void run(String url, String script) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(script);
    }
  }
}
