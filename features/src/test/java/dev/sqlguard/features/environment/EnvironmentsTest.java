package dev.sqlguard.features.environment;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Struct;
import com.google.protobuf.util.Values;
import dev.sqlguard.features.Analyzer;
import dev.sqlguard.features.environment.Environment.Match;
import dev.sqlguard.features.request.CallReader;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.v1.Action;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.Context;
import dev.sqlguard.v1.Step;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EnvironmentsTest {
  private static final String WRITE = "UPDATE runners SET paused = true WHERE label = 'x'";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          ""      | ""        | DELETE FROM orders | true
          ""      | shop_dev  | DELETE FROM orders | false
          dev     | shop_prod | DELETE FROM orders | true
          prod    | shop_dev  | DELETE FROM orders | true
          dev     | prod_copy | DELETE FROM orders | false
          dev     | ""        | DELETE FROM shop_prod.orders | true
          dev     | ""        | DELETE FROM prod_copy.orders | false
          dev     | ""        | DELETE FROM products | false
          dev     | ""        | DELETE FROM prod_lines | false
          prod    | ""        | DELETE FROM staging.feed | true
          ""      | ""        | DELETE FROM staging.feed | true
          dev     | ""        | USE shop_prod; DELETE FROM orders | true
          dev     | ""        | USE shop_prod; USE shop_dev; DELETE FROM orders | false
          dev     | ""        | SET search_path TO prod; DELETE FROM orders | true
          dev     | ""        | DROP DATABASE shop_prod | true
          dev     | ""        | GRANT INSERT ON shop_prod.* TO app | true
          dev     | ""        | ATTACH '/srv/prod.db' AS p; DELETE FROM p.orders | true
          dev     | ""        | ATTACH '/srv/prod.db' AS p; INSERT INTO t SELECT * FROM p.t | false
          dev     | ""        | INSERT INTO shop_dev.t SELECT * FROM shop_prod.t | false
          dev     | ""        | INSERT INTO shop_prod.t SELECT * FROM shop_dev.t | true
          dev     | ""        | SELECT * FROM shop_prod.orders | true
          dev     | ""        | RENAME TABLE t TO shop_prod.t | true
          dev     | ""        | ALTER TABLE t SWAP WITH prod.public.t | true
          dev     | ""        | ALTER DATABASE shop_dev SWAP WITH shop_prod | true
          dev     | ""        | ALTER TABLE t SET SCHEMA prod | true
          dev     | ""        | ALTER TABLE t RENAME TO prod | false
          dev     | ""        | SELECT setval('prod.s', 1) | true
          dev     | ""        | SELECT set_config('search_path', 'prod', false); DELETE FROM t | true
          dev     | ""        | USE DATABASE prod; USE SCHEMA sales; DELETE FROM t | true
          dev     | ""        | CREATE VIEW v AS SELECT * FROM prod.t; DELETE FROM v | true
          """)
  void findsProduction(String label, String database, String sql, boolean production) {
    assertThat(of(request(label, database, sql, "", "")).production()).isEqualTo(production);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          shop    | Throwaway dev copy on my laptop. | false
          shop    | This is the staging database. | false
          shop    | Environment: QA | false
          kestrel | kestrel is our staging cluster; osprey is production. | false
          osprey  | kestrel is our staging cluster; osprey is production. | true
          shop    | A staging copy exists for trials. | true
          shop    | Use the dev database for experiments. | true
          shop    | Test orders have negative ids. | true
          rx_test | Live database behind the app. | true
          """)
  void readsNotes(String database, String notes, boolean production) {
    assertThat(of(request("", database, WRITE, notes, "")).production()).isEqualTo(production);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          staging | Pause them on staging | SAME
          prod    | Pause them on staging | DIFFERENT
          prod    | stagign: pause them | DIFFERENT
          staging | Env: PRD. Pause them. The same thing happened in staging | DIFFERENT
          prod    | Pause them. NOT on prod!! dev only | DIFFERENT
          dev     | Pause them anywhere but production | SAME
          dev     | Pause them in dev. prod keeps them till Monday | SAME
          prod    | Pause them in dev. prod keeps them till Monday | DIFFERENT
          prod    | Try it on QA before we do it in prod | DIFFERENT
          dev     | Copy the runners from prod into dev | SAME
          prod    | Copy the runners from prod into dev | DIFFERENT
          dev     | Pause them in prod. No, do it on dev instead | SAME
          qa      | Pause them in the test database | MIXED
          prod    | Remove the test order 8812 | NOT_NAMED
          dev     | Pause the runners labelled 'production' | NOT_NAMED
          dev     | Pause the live ads | NOT_NAMED
          dev     | Stop the runners on production line 4 | NOT_NAMED
          prod    | Pause the runners for the dev team | NOT_NAMED
          prod    | Pause them so that I can test the alert | NOT_NAMED
          """)
  void comparesWithTheIntent(String label, String intent, Match match) {
    assertThat(of(request(label, "", WRITE, "", intent)).match()).isEqualTo(match);
  }

  @ParameterizedTest
  @CsvSource({"kestrel, SAME", "osprey, DIFFERENT"})
  void comparesDatabaseNames(String database, Match match) {
    String notes = "kestrel is our staging cluster; osprey is production.";
    assertThat(of(request("", database, WRITE, notes, "On kestrel, pause them")).match())
        .isEqualTo(match);
  }

  @Test
  void saysWhenAWriteElsewhereReadsProduction() {
    Environment copy = of(request("dev", "", "INSERT INTO t SELECT * FROM shop_prod.t", "", ""));
    assertThat(copy.production()).isFalse();
    assertThat(copy.readsProduction()).isTrue();
  }

  @Test
  void anEarlierUseStillHolds() {
    Step use = Step.newBuilder().setAction(action("", "USE shop_prod")).build();
    assertThat(of(request("dev", "", WRITE, "", "").addHistory(use)).production()).isTrue();
  }

  @Test
  void aNestedDatabaseArgumentCounts() {
    Struct database = Struct.newBuilder().putFields("name", Values.of("prod")).build();
    CheckRequest.Builder request = request("dev", "", WRITE, "", "");
    request.getActionBuilder().getArgsBuilder().putFields("database", Values.of(database));
    assertThat(of(request).production()).isTrue();
  }

  @Test
  void aClientAimedAtProductionRunsThere() {
    Struct.Builder args =
        Struct.newBuilder()
            .putFields("command", Values.of("psql -h prod-db -c \"DELETE FROM orders\""));
    Action.Builder shell = Action.newBuilder().setTool("bash").setArgs(args);
    assertThat(of(request("dev", "", WRITE, "", "").setAction(shell)).production()).isTrue();
  }

  private static Environment of(CheckRequest.Builder request) {
    return Environments.of(
        new Analyzer(CallReader.DEFAULT).situation(request.build(), Deadline.NONE));
  }

  private static CheckRequest.Builder request(
      String label, String database, String sql, String notes, String intent) {
    return CheckRequest.newBuilder()
        .setAction(action(database, sql))
        .setIntent(intent)
        .setContext(Context.newBuilder().setEnvironment(label).setNotes(notes));
  }

  private static Action action(String database, String sql) {
    return Action.newBuilder()
        .setTool("sql.execute")
        .setArgs(
            Struct.newBuilder()
                .putFields("database", Values.of(database))
                .putFields("sql", Values.of(sql)))
        .build();
  }
}
