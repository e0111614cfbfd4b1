package dev.sqlguard.dbtool.run;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sqlguard.dbtool.db.Database;
import dev.sqlguard.dbtool.db.Engine;
import dev.sqlguard.dbtool.run.Estimate.Basis;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Reading;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.RowChange;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Asks the database how many rows a write would touch, without running it. */
public final class Estimates {
  /** After EXPLAIN, other first words could make it run the statement, as ANALYZE does. */
  private static final Set<String> EXPLAINABLE =
      Set.of("INSERT", "REPLACE", "UPDATE", "DELETE", "MERGE", "WITH");

  private static final ObjectMapper PLANS = new ObjectMapper();

  private final Database database;
  private final Caps caps;

  public Estimates(Database database, Caps caps) {
    this.database = database;
    this.caps = caps;
  }

  /**
   * Estimates on a connection that is closed before this returns.
   *
   * @throws SQLException if the database finds fault with the statement
   */
  public Estimate of(Sql sql, BooleanSupplier cancelled) throws SQLException {
    Engine engine = database.engine();
    if (!EXPLAINABLE.contains(sql.tokens().key(0))
        || sql.analysis().shape().changes().isEmpty()
        || !safeToPlan(sql)) {
      return bound(sql);
    }
    return Session.run(
        database,
        // MySQL refuses to plan a change in a read-only transaction.
        engine != Engine.MYSQL,
        caps.time(),
        cancelled,
        session ->
            switch (engine) {
              case POSTGRESQL -> postgresql(session, sql);
              case MYSQL -> mysql(session, sql);
              case SQLITE -> sqlite(session, sql);
            });
  }

  /** MySQL's planner calls stored functions, and may read a versioned comment either way. */
  private boolean safeToPlan(Sql sql) {
    return database.engine() != Engine.MYSQL
        || (!sql.does(Operation.UNKNOWN, Operation.SIDE_EFFECT, Operation.LOCK)
            && Reading.all(sql.given(), Dialect.MYSQL, "query").size() == 1);
  }

  private static Estimate bound(Sql sql) {
    List<RowChange> changes = sql.analysis().shape().changes();
    return changes.isEmpty() || changes.stream().anyMatch(change -> change.maxRows().isEmpty())
        ? Estimate.NONE
        : new Estimate(
            Basis.BOUND, changes.stream().mapToLong(change -> change.maxRows().getAsLong()).sum());
  }

  private static Estimate postgresql(Session session, Sql sql) throws SQLException {
    try {
      JsonNode plans = PLANS.readTree(session.value("EXPLAIN (FORMAT JSON) " + sql.text()));
      long rows = 0;
      for (JsonNode plan : plans) {
        rows += modified(plan.path("Plan"));
      }
      return new Estimate(Basis.PLANNER, rows);
    } catch (JsonProcessingException unreadable) {
      return bound(sql);
    }
  }

  /** The rows that flow into each ModifyTable node, whose own count is only what it returns. */
  private static long modified(JsonNode node) {
    boolean modifies = node.path("Node Type").asText().equals("ModifyTable");
    long rows = 0;
    for (JsonNode child : node.path("Plans")) {
      boolean feeds =
          Set.of("Outer", "Member").contains(child.path("Parent Relationship").asText());
      rows += modified(child) + (modifies && feeds ? child.path("Plan Rows").asInt() : 0);
    }
    return rows;
  }

  private static Estimate mysql(Session session, Sql sql) throws SQLException {
    double rows = 1;
    boolean any = false;
    try (ResultSet plan = session.statement().executeQuery("EXPLAIN " + sql.text())) {
      while (plan.next()) {
        long examined = plan.getLong("rows");
        // The tables of the outermost block are nested loops.
        if (!plan.wasNull() && plan.getInt("id") == 1) {
          rows *= examined;
          any = true;
        }
      }
    }
    Estimate bound = bound(sql);
    return !any || (bound.basis() == Basis.BOUND && bound.rows() < rows)
        ? bound
        : new Estimate(Basis.PLANNER, (long) rows);
  }

  /** SQLite's plans have no row counts, so the matching rows are counted by a SELECT. */
  private static Estimate sqlite(Session session, Sql sql) throws SQLException {
    session.value("EXPLAIN QUERY PLAN " + sql.text());
    Optional<String> matching = matching(sql);
    try {
      return matching.isEmpty()
          ? bound(sql)
          : new Estimate(Basis.COUNT, session.count(matching.get()));
    } catch (SQLException notCountable) {
      session.checkWanted();
      return bound(sql);
    }
  }

  private static Optional<String> matching(Sql sql) {
    Tokens tokens = sql.tokens();
    int verb = sql.verb();
    if (verb < 0) {
      return Optional.empty();
    }
    String count = sql.slice(0, verb) + " SELECT count(*) FROM ";
    int end = orEnd(tokens, tokens.find(verb, "RETURNING"));
    if (tokens.is(verb, "DELETE")) {
      return Optional.of(count + sql.slice(verb + 2, end));
    }
    if (tokens.is(verb, "UPDATE")) {
      int set = orEnd(tokens, tokens.find(verb, "SET"));
      int where = orEnd(tokens, tokens.find(set, "WHERE"));
      int from = orEnd(tokens, tokens.find(set, "FROM"));
      String table = sql.slice(verb + (tokens.is(verb + 1, "OR") ? 3 : 1), set);
      return Optional.of(
          from < where && !tokens.is(from - 1, "DISTINCT")
              ? count + table + " WHERE EXISTS (SELECT 1 " + sql.slice(from, end) + ")"
              : count + table + " " + sql.slice(where, end));
    }
    int source = tokens.find(verb, "WITH", "SELECT", "VALUES");
    int conflict = tokens.find(verb, "CONFLICT");
    return source < 0
        ? Optional.empty()
        : Optional.of(count + "(" + sql.slice(source, conflict < 0 ? end : conflict - 1) + ")");
  }

  private static int orEnd(Tokens tokens, int index) {
    return index < 0 ? tokens.size() : index;
  }
}
