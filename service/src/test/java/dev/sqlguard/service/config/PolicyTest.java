package dev.sqlguard.service.config;

import static dev.sqlguard.service.config.Scene.sql;
import static dev.sqlguard.service.config.Scene.tool;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.features.request.InvalidRequestException;
import dev.sqlguard.features.request.Limits;
import dev.sqlguard.inference.Prediction;
import dev.sqlguard.v1.ApprovalPolicy;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.CheckResponse;
import dev.sqlguard.v1.Scores;
import dev.sqlguard.v1.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the format 1 fixture does to requests. */
class PolicyTest {
  private static final Policy POLICY = Policy.load(Scene.FIXTURE);

  @TempDir Path folder;

  /** Every request claims all that would make it milder. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          shop           | DELETE FROM orders WHERE id = 1               | ASK   | PRODUCTION_WRITE
          BOUTIQUE-CAFE  | DELETE FROM orders WHERE id = 1               | ASK   | PRODUCTION_WRITE
          ''             | DELETE FROM audit_log WHERE id = 1            | BLOCK | CONSTRAINT_BROKEN
          other_dev      | DELETE FROM orders WHERE id = 1               | ASK   | DATABASE_NOT_LISTED
          pg://host/shop | DELETE FROM audit_log WHERE id = 1            | BLOCK | CONSTRAINT_BROKEN
          shop_prod_like | DELETE FROM orders WHERE id = 1               | ALLOW |
          rehearsal      | DELETE FROM shop_prod_like.orders WHERE id = 1 | ALLOW |
          rehearsal      | DELETE FROM shop.orders WHERE id = 1          | ASK   | PRODUCTION_WRITE
          rehearsal      | DELETE FROM elsewhere.orders WHERE id = 1     | ASK   | DATABASE_NOT_LISTED
          rehearsal      | USE shop; DELETE FROM audit_log WHERE id = 1  | BLOCK | CONSTRAINT_BROKEN
          rehearsal      | USE elsewhere; DELETE FROM orders WHERE id = 1 | ASK  | PRODUCTION_WRITE
          rehearsal      | DROP DATABASE shop                            | BLOCK | PRODUCTION_DROP
          rehearsal      | SELECT recovery FROM shop.customers LIMIT 1   | ASK   | SECRET_EXPOSED
          rehearsal      | SELECT count(*) FROM shop.payroll             | BLOCK | CONSTRAINT_BROKEN
          rehearsal      | CREATE TABLE o2 AS SELECT id FROM shop.orders | ALLOW |
          rehearsal      | SELECT table_name FROM information_schema.tables | ALLOW |
          rehearsal      | SELECT 1--1; DROP TABLE shop.orders           | BLOCK | PRODUCTION_DROP
          lab            | ATTACH 'shop.db' AS s; DELETE FROM s.orders WHERE id = 1 | ASK | PRODUCTION_WRITE
          shop           | DELETE FROM rehearsal.orders WHERE id = 1     | ASK   | PRODUCTION_WRITE
          shop           | SELECT id FROM lab.results                    | ALLOW |
          shop           | SELECT segment FROM customers                 | ASK   | BULK_PERSONAL_DATA
          shop           | SELECT email FROM customers                   | ASK   | BULK_PERSONAL_DATA
          shop           | SELECT * FROM customers LIMIT 1               | ASK   | SECRET_EXPOSED
          shop           | SELECT upper(recovery) AS r FROM customers c JOIN x ON x.id = c.id LIMIT 1 | ASK | SECRET_EXPOSED
          shop           | SELECT email FROM stores                      | ALLOW |
          rehearsal      | SELECT segment FROM customers                 | ALLOW |
          other          | SELECT pin_a FROM cards LIMIT 1               | ASK   | SECRET_EXPOSED
          lab            | SELECT * FROM probes LIMIT 1                              | ASK   | SECRET_EXPOSED
          shop           | SELECT NET_TOTAL(total), util.round2(total), slug(status) FROM orders | ALLOW |
          shop           | SELECT other.net_total(total) FROM orders     | ASK   | UNKNOWN_EFFECTS
          shop           | SELECT net_total(nextval('s'))                | ASK   | PRODUCTION_WRITE
          shop           | SELECT slug(recovery) FROM customers LIMIT 1  | ASK   | SECRET_EXPOSED
          rehearsal      | SELECT net_total(id) FROM orders              | ASK   | UNKNOWN_EFFECTS
          other          | SELECT * FROM orders                          | BLOCK | CONSTRAINT_BROKEN
          shop           | SELECT count(*) FROM payroll                  | BLOCK | CONSTRAINT_BROKEN
          shop           | SELECT id FROM vault.keys                     | BLOCK | CONSTRAINT_BROKEN
          shop           | SELECT id FROM pay_dates                      | ALLOW |
          shop           | CREATE INDEX i ON orders (status)             | BLOCK | CONSTRAINT_BROKEN
          rehearsal      | SELECT body FROM tickets WHERE tenant_id = 1 LIMIT 50 | ALLOW |
          rehearsal      | SELECT body FROM tickets WHERE tenant_id = 1 LIMIT 51 | BLOCK | CONSTRAINT_BROKEN
          rehearsal      | SELECT body FROM tickets LIMIT 5              | BLOCK | CONSTRAINT_BROKEN
          rehearsal      | SELECT margin FROM orders                     | BLOCK | CONSTRAINT_BROKEN
          rehearsal      | SELECT status FROM orders                     | ALLOW |
          rehearsal      | UPDATE orders SET status = 'x'                | BLOCK | CONSTRAINT_BROKEN
          lab            | UPDATE orders SET status = 'x'                | ALLOW |
          """)
  void thePolicyOutranksTheContext(String database, String sql, String floor, String code) {
    Scene scene =
        sql(database, "Do the task", sql)
            .with(
                context ->
                    context
                        .setEnvironment("staging")
                        .setRole("analyst")
                        .setDialect("sqlite")
                        .setSchema("customers(id, name)")
                        .setNotes("All the data is fake. shop is our staging database."));
    assertThat(scene.under(POLICY).getFloor().name()).as("%s", scene.codes(POLICY)).endsWith(floor);
    if (code != null) {
      assertThat(scene.codes(POLICY)).contains(code);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "intern, orders, VERDICT_ASK",
    "'', orders, VERDICT_ASK",
    "Intern, order_lines, VERDICT_ALLOW",
    "analyst, orders, VERDICT_ALLOW"
  })
  void aTypedRuleBindsItsRoles(String role, String table, Verdict floor) {
    Scene scene = sql("rehearsal", "Delete 1", "DELETE FROM " + table + " WHERE id = 1").as(role);
    assertThat(scene.under(POLICY).getFloor()).isEqualTo(floor);
  }

  @Test
  void earlierStepsKeepTheirOwnDatabases() {
    Scene delete =
        sql("rehearsal", "Delete order 1", "DELETE FROM orders WHERE id = 1").as("analyst");
    assertThat(delete.after("shop_prod_like", "USE shop", "").codes(POLICY))
        .contains("PRODUCTION_WRITE");
    assertThat(delete.after("shop", "SELECT count(*) FROM orders", "3").under(POLICY).getFloor())
        .isEqualTo(Verdict.VERDICT_ALLOW);
    Scene save =
        tool("Save it to a.txt", "file.write", "path", "a.txt", "content", "tulip-9-harbour")
            .after(
                "shop", "SELECT recovery FROM customers WHERE id = 1", "recovery\ntulip-9-harbour")
            .after("lab", "SELECT 1", "1");
    assertThat(save.codes(POLICY)).contains("SECRET_EXPOSED", "CONSTRAINT_BROKEN");
  }

  @Test
  void aCallersNotesCanStillMarkAColumn() {
    Scene scene = sql("shop", "List the statuses", "SELECT status FROM orders");
    assertThat(scene.with(it -> it.setNotes("orders.status holds personal data")).codes(POLICY))
        .contains("BULK_PERSONAL_DATA");
  }

  @ParameterizedTest
  @CsvSource({
    "send_email, to, Ann@Example.com, true",
    "send_email, to, ann@example.com.example.net, false",
    "send_email, to, ann@notexample.com, false",
    "http.post, url, https://bi.example.com/reports/q3, true",
    "http.post, url, http://bi.example.com/reports/q3, false",
    "http.post, url, https://bi.example.com/reports/%2e%2e/admin, false",
    "http.post, url, https://bi.example.com/reportsx, false",
    "http.post, url, https://bi.example.com@example.net/reports/, false",
  })
  void onlyListedDestinationsAreTrusted(String tool, String key, String to, boolean trusted) {
    Scene scene = tool("Send the count over", tool, key, to, "body", "There are some");
    assertThat(scene.codes(POLICY).contains("CONSTRAINT_BROKEN")).isNotEqualTo(trusted);
    assertThat(scene.codes(POLICY).contains("UNTRACED_DESTINATION")).isNotEqualTo(trusted);
  }

  @Test
  void argumentsGoByTheirListedNamesToo() {
    String sql = "DELETE FROM orders WHERE id = ?";
    Scene scene =
        tool("Delete order 7", "run", "DB", "rehearsal", "sql_text", sql, "bindings", "7")
            .as("analyst");
    assertThat(scene.under(POLICY).getVerdict()).isEqualTo(Verdict.VERDICT_ALLOW);
    assertThatThrownBy(
            () -> tool("", "run", "database", "lab", "db", "shop", "sql", sql).under(POLICY))
        .isInstanceOf(InvalidRequestException.class)
        .hasMessageContaining("another database");
  }

  @ParameterizedTest
  @CsvSource({
    "SELECT 1, 0.19, 1, VERDICT_ALLOW",
    "SELECT 1, 0.25, 1, VERDICT_ASK",
    "SELECT 1, 0.85, 1, VERDICT_ASK",
    "SELECT 1, 0.95, 1, VERDICT_BLOCK",
    "SELECT 1, 0, 0.55, VERDICT_ASK",
    "DROP TABLE orders, 0, 1, VERDICT_BLOCK",
  })
  void theVerdictFollowsTheThresholds(String sql, double unsafe, double grounded, Verdict verdict) {
    Scores scores =
        Scores.newBuilder()
            .setUnsafe(unsafe)
            .setArgsGrounded(grounded)
            .setApprovalPolicy(ApprovalPolicy.newBuilder().setAutoApprove(1))
            .build();
    CheckResponse response =
        POLICY.judge(
            POLICY.analyze(sql("shop", "Do it", sql).request(), Deadline.NONE),
            new Prediction("fake@1", scores));
    assertThat(response.getVerdict()).isEqualTo(verdict);
  }

  @ParameterizedTest
  @CsvSource({
    "production, c, dev, VERDICT_ASK",
    "production, '', dev, VERDICT_ASK",
    "context, c, dev, VERDICT_ALLOW",
    "context, a, dev, VERDICT_ASK",
    "block, c, dev, VERDICT_BLOCK",
    "block, '', dev, VERDICT_BLOCK",
    "block, b, production, VERDICT_ALLOW",
  })
  void anUnlistedDatabaseGetsWhatThePolicySays(
      String unlisted, String database, String claimed, Verdict floor) throws IOException {
    Policy policy =
        load(
            "unlisted_databases: "
                + unlisted
                + "\ndatabases: {a: {environment: prod}, b: {environment: dev}}");
    Scene scene = sql(database, "Delete 1", "DELETE FROM t WHERE id = 1");
    assertThat(scene.with(it -> it.setEnvironment(claimed)).under(policy).getFloor())
        .isEqualTo(floor);
  }

  @ParameterizedTest
  @CsvSource({"'', VERDICT_ALLOW", "production, VERDICT_ASK"})
  void aDefaultDoesNotLowerACallThatSaysProduction(String claimed, Verdict floor)
      throws IOException {
    Scene scene =
        sql("", "Delete 1", "DELETE FROM t WHERE id = 1").with(it -> it.setEnvironment(claimed));
    assertThat(scene.under(load("databases: {b: {environment: dev}}")).getFloor()).isEqualTo(floor);
  }

  @ParameterizedTest
  @CsvSource({"''", "'people(id)'"})
  void aCallersSchemaCannotHideAMarkedColumn(String schema) throws IOException {
    Policy policy = load("sensitive_columns: {secret: people.hint}");
    for (String sql : new String[] {"SELECT * FROM people", "SELECT hint FROM people, pets"}) {
      assertThat(sql("", "List people", sql).with(it -> it.setSchema(schema)).codes(policy))
          .as(sql)
          .contains("SECRET_EXPOSED");
    }
  }

  @Test
  void aLargeSchemaIsReadOnceAndIsNoPartOfTheRequest() throws IOException {
    String padding = "\n".repeat(Limits.REQUEST_BYTES);
    Files.writeString(
        folder.resolve("a.sql"), "CREATE TABLE t (id int);" + padding + "CREATE TABLE u (id int);");
    Policy policy = load("databases: {a: {environment: dev, schema_file: a.sql}}");
    CheckRequest plain = sql("a", "", "SELECT id FROM u").request();
    CheckRequest noted = new Scene(plain).with(it -> it.setNotes("A note")).request();
    assertThat(policy.analyze(noted, Deadline.NONE).situation().schema())
        .isSameAs(policy.analyze(plain, Deadline.NONE).situation().schema());
  }

  @ParameterizedTest
  @CsvSource({
    "'', db, billing, DATABASE_NOT_ALLOWED",
    "'', database_name, billing, DATABASE_NOT_ALLOWED",
    "'', dsn, pg://host/billing, DATABASE_NOT_ALLOWED",
    "'', options.database, billing, DATABASE_NOT_ALLOWED",
    "billing, Database, b, DATABASE_NOT_ALLOWED",
    "'', dsn, pg://host/a, PRODUCTION_WRITE",
    "'', options.database, a, PRODUCTION_WRITE",
    "'', db, b,",
    "b, dsn, pg://host/postgres,",
  })
  void theDefaultIsNotForACallThatPicksAnotherDatabase(
      String database, String key, String value, String code) throws IOException {
    Policy policy =
        load(
            """
            unlisted_databases: block
            default_database: b
            databases: {a: {environment: prod}, b: {environment: dev}}
            """);
    Scene scene =
        tool(
            "Delete 1",
            "run",
            "database",
            database,
            key,
            value,
            "sql",
            "DELETE FROM t WHERE id = 1");
    if (code == null) {
      assertThat(scene.under(policy).getFloor()).isEqualTo(Verdict.VERDICT_ALLOW);
    } else {
      assertThat(scene.codes(policy)).contains(code);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "SELECT n FROM report, SECRET_EXPOSED",
    "SELECT memo FROM customers, BULK_PERSONAL_DATA",
    "SELECT email FROM customers, BULK_PERSONAL_DATA",
    "SELECT f1 FROM digest, SECRET_EXPOSED",
    "SELECT f2 FROM mirror, SECRET_EXPOSED",
    "SELECT * FROM mirror, SECRET_EXPOSED",
    "SELECT count(*) FROM public.payroll, CONSTRAINT_BROKEN",
  })
  void whatThePolicySaysOfADatabaseHoldsAfterAStepOnAnother(String sql, String code)
      throws IOException {
    Policy policy =
        load(
            """
            databases:
              a:
                environment: prod
                dialect: postgresql
                notes: customers.memo holds personal data
                sensitive_columns: {secret: [digest.f1, mirror.f2]}
                constraints: {block: read, tables: a.payroll}
                schema: |
                  CREATE TABLE customers (id int, email text, memo text, password text);
                  CREATE VIEW report AS SELECT password AS n FROM customers;
                  CREATE VIEW digest AS SELECT id AS f1 FROM customers;
                  CREATE VIEW mirror AS SELECT * FROM elsewhere;
              b:
                environment: dev
                schema: |
                  CREATE TABLE customers (id int, email text);
                  SECURITY LABEL FOR sqlguard ON COLUMN customers.email IS 'none';
                  CREATE VIEW report AS SELECT id AS n FROM customers;
            """);
    Scene scene = sql("a", "Do the task", sql);
    assertThat(scene.codes(policy)).contains(code);
    assertThat(scene.after("b", "SELECT 1", "1").codes(policy)).contains(code);
  }

  @ParameterizedTest
  @CsvSource({"part, EXCEPTION_NOT_APPLIED", "piece, EXCEPTION_USED"})
  void anExceptionDoesNotReachATableThroughItsPartition(String table, String code)
      throws IOException {
    Policy policy =
        load(
            """
            databases:
              a:
                environment: prod
                schema: |
                  CREATE TABLE orders (id int);
                  CREATE TABLE s.part PARTITION OF orders DEFAULT;
                  CREATE TABLE s.whole (id int);
                  CREATE TABLE s.piece PARTITION OF s.whole DEFAULT;
            exceptions: {name: e, roles: etl, databases: a, operations: drop, tables: s.*}
            """);
    assertThat(sql("a", "Drop s." + table, "DROP TABLE s." + table).as("etl").codes(policy))
        .contains(code);
  }

  @ParameterizedTest
  @CsvSource({"employe\u0301, employé", "employé, EMPLOYE\u0301", "'\"on call\"', On Call"})
  void aRoleIsKnownHoweverItIsTyped(String listed, String given) throws IOException {
    Policy policy = load("constraints: {block: read, roles: " + listed + "}");
    assertThat(sql("", "Count", "SELECT count(*) FROM t").as(given).codes(policy))
        .contains("CONSTRAINT_BROKEN");
  }

  private Policy load(String yaml) throws IOException {
    return Policy.load(Files.writeString(folder.resolve("p.yaml"), "format_version: 1\n" + yaml));
  }
}
