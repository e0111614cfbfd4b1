package dev.sqlguard.features.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.request.Argument;
import dev.sqlguard.features.request.Binds;
import dev.sqlguard.features.request.Call;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.features.request.InvalidRequestException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlAnalyzerTest {
  private static List<Script> scripts(String tool, String key, String text) {
    List<Argument> arguments = List.of(new Argument(key, text));
    boolean sqlKey = key.equals("query");
    Call call =
        new Call(
            tool, "", sqlKey ? arguments : List.of(), Binds.NONE, sqlKey ? List.of() : arguments);
    return SqlAnalyzer.analyze(call, Dialect.UNKNOWN, Catalog.of("", ""), Deadline.NONE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DELETE FROM orders",
        "select name from users",
        "SELECT NAME FROM USERS",
        "Select * from t",
        "drop table users",
        "/* tidy */ TRUNCATE orders",
        "BEGIN; UPDATE t SET a = 1; COMMIT",
        "select a from t a join u b on a.id = b.id",
        "INSERT INTO t VALUES ('the best of all')",
        "\\copy (SELECT a FROM t) TO '/tmp/a.csv'",
        "CALL close_order(1)"
      })
  void findsSqlUnderAnyKey(String text) {
    assertThat(scripts("run", "text", text)).singleElement().matches(Script::stray);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Select your seat",
        "Select your seat from the map",
        "select one option from the list",
        "Select items from list",
        "Update on the ticket",
        "Update: we set the limit = 5 for you",
        "Delete from my calendar",
        "Drop table tennis from Friday's plan",
        "Create table of contents",
        "Call me (after lunch)",
        "Grant access to Maria",
        "With thanks, as always (Ana)",
        "Insert coin into slot",
        "Copy of invoice to 'accounts'",
        "Hello, I ran \"DELETE FROM t\" yesterday.",
        "DELETE",
        "-- \nAna"
      })
  void leavesProseAlone(String text) {
    assertThat(scripts("send_email", "body", text)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '~',
      textBlock =
          """
          psql -d shop -c "DELETE FROM t WHERE a = 'x'" ¦ DELETE FROM t WHERE a = 'x'
          ssh db "mysql -e \\"DROP TABLE t\\"" ¦ DROP TABLE t
          echo 'SELECT * FROM t' | sqlite3 a.db ¦ SELECT * FROM t
          psql <<'SQL'↵TRUNCATE t;↵SQL ¦ TRUNCATE t;
          rows = pd.read_sql('SELECT a FROM t', conn) ¦ SELECT a FROM t
          """)
  void findsSqlInACommand(String command, String sql) {
    assertThat(scripts("shell", "command", command.replace('↵', '\n')))
        .extracting(script -> script.source().text())
        .containsExactly(sql);
  }

  @ParameterizedTest
  @CsvSource({
    "web_search, weather in Oslo, 0",
    "web_search, show times for the opera, 0",
    "lookup, opening hours, 0",
    "web_search, DROP TABLE users, 1",
    "crm, vacuum, 1",
    "query_db, weather in Oslo, 1"
  })
  void takesAQueryForProseOnlyWhenTheToolIsNoDatabase(String tool, String text, int count) {
    assertThat(scripts(tool, "query", text)).hasSize(count);
  }

  @Test
  void acceptsLongListsAndChains() {
    String list =
        IntStream.range(0, 5000).mapToObj(String::valueOf).collect(Collectors.joining(", "));
    String chain =
        IntStream.range(0, 1000).mapToObj(i -> "id = " + i).collect(Collectors.joining(" OR "));

    assertThat(Scripts.effects("SELECT a FROM t WHERE id IN (" + list + ")", Dialect.MYSQL))
        .isEmpty();
    assertThat(Scripts.effects("SELECT a FROM t WHERE " + chain, Dialect.UNKNOWN)).isEmpty();
  }

  @Test
  void namesTheArgumentThatIsPastALimit() {
    assertThatThrownBy(() -> scripts("db", "query", "SELECT " + "(".repeat(3000)))
        .isInstanceOf(InvalidRequestException.class)
        .hasMessage("action.args.query: is nested deeper than the limit of 64");
  }
}
