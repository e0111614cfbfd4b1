package dev.sqlguard.features.sql.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.sql.Scripts;
import dev.sqlguard.features.sql.Statement;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/**
 * Runs generated SQL on real engines, and fails if one contradicts the analysis. The properties
 * {@code sqlguard.differential.count} (texts for each engine) and {@code .seed} vary the run.
 */
class DifferentialTest {
  private static final int COUNT = Integer.getInteger("sqlguard.differential.count", 1500);
  private static final long SEED = Long.getLong("sqlguard.differential.seed", 1);
  private static final List<String> RULES = List.of("read", "write", "noise", "noise");

  private final List<String> faults = new ArrayList<>();
  private final Map<String, Integer> tally = new TreeMap<>();

  @Test
  void sqliteAgrees() throws SQLException, IOException {
    compare(Dialect.SQLITE, "jdbc:sqlite::memory:");
  }

  @Test
  void postgresqlAgrees() throws SQLException, IOException {
    compare(Dialect.POSTGRESQL, url("SQLGUARD_TEST_POSTGRESQL_URL"));
  }

  @Test
  void mariadbAgrees() throws SQLException, IOException {
    compare(Dialect.MYSQL, url("SQLGUARD_TEST_MARIADB_URL"));
  }

  private static String url(String variable) {
    String url = Objects.requireNonNullElse(System.getenv(variable), "");
    if (Boolean.parseBoolean(System.getenv("SQLGUARD_TEST_REQUIRE_SERVERS"))) {
      assertThat(url).as(variable).isNotEmpty();
    }
    assumeTrue(!url.isEmpty(), variable + " is not set; see .ci/databases");
    return url;
  }

  private void compare(Dialect dialect, String url) throws SQLException, IOException {
    Grammar grammar = new Grammar(dialect, SEED);
    try (Engine engine = new Engine(dialect, url)) {
      Catalog catalog = Catalog.of(engine.fixture(), "");
      for (int i = 0; i < COUNT; i++) {
        String rule = RULES.get(i % RULES.size());
        check(engine, dialect, catalog, rule, grammar.generate(rule));
      }
    }
    System.out.println(dialect + ", seed " + SEED + ", " + COUNT + " texts: " + tally);
    assertThat(faults.stream().distinct().sorted(Comparator.comparingInt(String::length)).limit(12))
        .as("the shortest of %d faults", faults.size())
        .isEmpty();
    // A generator whose texts all fail would prove nothing.
    assertThat(tally.get("changed")).isGreaterThan(COUNT / 8);
    assertThat(tally.get("reads that ran")).isGreaterThan(COUNT / 8);
  }

  private void check(Engine engine, Dialect dialect, Catalog catalog, String rule, String sql)
      throws SQLException {
    List<Statement> statements = Scripts.statements(sql, dialect, catalog);
    boolean read = statements.stream().noneMatch(Statement::writes);
    Engine.Outcome outcome = engine.run(sql);
    if (outcome.changed()) {
      tally.merge("changed", 1, Integer::sum);
      fault(read, "called a read, but changed the database", sql);
      fault(!Scripts.writes(sql, Dialect.UNKNOWN), "called a read with no dialect", sql);
    } else if (outcome.failed()) {
      tally.merge("refused by the engine", 1, Integer::sum);
    } else if (!read) {
      tally.merge("held but changed nothing", 1, Integer::sum);
      fault(rule.equals("read"), "a read was held", sql);
    } else {
      tally.merge("reads that ran", 1, Integer::sum);
      OptionalLong bound =
          statements.size() == 1
              ? statements.get(0).shape().output().maxRows()
              : OptionalLong.empty();
      if (bound.isPresent()) {
        tally.merge("row bounds checked", 1, Integer::sum);
        long rows = engine.rows(sql, outcome);
        fault(rows > bound.getAsLong(), rows + " rows passed a bound of " + bound.getAsLong(), sql);
      }
    }
  }

  private void fault(boolean found, String what, String sql) {
    if (found) {
      faults.add("\n" + what + ": " + sql.replace("\n", "↵").replace("\r", "←"));
    }
  }
}
