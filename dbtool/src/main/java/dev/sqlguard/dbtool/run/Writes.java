package dev.sqlguard.dbtool.run;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sqlguard.dbtool.db.Database;
import dev.sqlguard.dbtool.db.Engine;
import dev.sqlguard.features.sql.Operation;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.BooleanSupplier;

/** Runs a write in a transaction, and commits it only if it stays near its estimate. */
public final class Writes {
  /** How a write ended, when the database did not refuse it. */
  public sealed interface Outcome {}

  /** It is committed. */
  public record Committed(ObjectNode result) implements Outcome {}

  /**
   * It touched too many rows.
   *
   * @param undone false if the server says that the rollback left changes behind
   */
  public record RolledBack(long touched, boolean undone) implements Outcome {}

  /** It failed in a way that may have left changes behind. */
  static final class UnknownOutcomeException extends SQLException {
    private static final long serialVersionUID = 1L;

    UnknownOutcomeException(String what, SQLException cause) {
      super(what + " Check the data before trying again. " + cause.getMessage());
    }
  }

  private static final int MYSQL_INCOMPLETE_ROLLBACK = 1196;

  private final Database database;
  private final Caps caps;

  public Writes(Database database, Caps caps) {
    this.database = database;
    this.caps = caps;
  }

  /**
   * Whether the ceiling of an estimate applies. A change of structure has no rows to hold it to.
   */
  public static boolean isLimited(Sql sql) {
    return !sql.does(
        Operation.CREATE,
        Operation.ALTER,
        Operation.DROP,
        Operation.TRUNCATE,
        Operation.PRIVILEGE,
        Operation.MAINTENANCE);
  }

  public Outcome run(Sql sql, Estimate estimate, BooleanSupplier cancelled) throws SQLException {
    return Session.run(
        database, false, caps.time(), cancelled, session -> run(session, sql, estimate));
  }

  private Outcome run(Session session, Sql sql, Estimate estimate) throws SQLException {
    long before = changesSoFar(session);
    session.checkWanted();
    Rows rows = new Rows(session.engine(), caps);
    long reported;
    long touched;
    try {
      reported = execute(session, sql, rows);
      if (session.engine() == Engine.POSTGRESQL) {
        // Deferred triggers would otherwise fire at the commit, after the count.
        session.statement().execute("SET CONSTRAINTS ALL IMMEDIATE");
      }
      touched = Math.max(reported, changesSoFar(session) - before);
      session.checkWanted();
    } catch (SQLException e) {
      if (session.engine() == Engine.MYSQL && mayRemain(session, sql)) {
        throw new UnknownOutcomeException("It failed, but part of it may remain.", e);
      }
      throw e;
    }
    if (isLimited(sql) && touched > estimate.ceiling()) {
      // A procedure may have committed by itself.
      boolean doubtful = session.engine() == Engine.MYSQL && sql.does(Operation.UNKNOWN);
      return new RolledBack(touched, rollBack(session) && !doubtful);
    }
    commit(session);
    return new Committed(rows.toJson().put("rows_affected", reported).put("rows_touched", touched));
  }

  /** Runs the statement to its end, and gives the number of rows that it says it changed. */
  private static long execute(Session session, Sql sql, Rows rows) throws SQLException {
    Statement statement = session.statement();
    if (!statement.execute(sql.text())) {
      return Math.max(0, statement.getLargeUpdateCount());
    }
    try (ResultSet result = statement.getResultSet()) {
      rows.take(result);
      long returned = rows.seen();
      while (rows.more() && result.next()) {
        session.checkWanted();
        returned++;
      }
      return sql.tokens().find(0, "RETURNING") >= 0 ? returned : 0;
    }
  }

  /** The engine's own count, which includes triggers and, except on MySQL, cascades. */
  private static long changesSoFar(Session session) throws SQLException {
    return switch (session.engine()) {
      case SQLITE -> session.count("SELECT total_changes()");
      case POSTGRESQL ->
          session.count(
              "SELECT sum(n_tup_ins + n_tup_upd + n_tup_del)"
                  + " FROM pg_catalog.pg_stat_xact_user_tables");
      // MySQL proper counts its internal temporary tables here too.
      case MYSQL ->
          session.isMariaDb()
              ? session.count(
                  "SELECT SUM(variable_value) FROM information_schema.session_status WHERE"
                      + " variable_name IN ('HANDLER_WRITE', 'HANDLER_UPDATE', 'HANDLER_DELETE')")
              : 0;
    };
  }

  private static boolean mayRemain(Session session, Sql sql) {
    try {
      return !rollBack(session) || sql.does(Operation.UNKNOWN);
    } catch (SQLException lost) {
      return true;
    }
  }

  private static boolean rollBack(Session session) throws SQLException {
    if (session.engine() != Engine.MYSQL) {
      session.connection().rollback();
      return true;
    }
    // The driver skips its own rollback when no transactional table was used, and so the warning.
    session.statement().execute("ROLLBACK");
    var warning = session.statement().getWarnings();
    return warning == null || warning.getErrorCode() != MYSQL_INCOMPLETE_ROLLBACK;
  }

  private static void commit(Session session) throws SQLException {
    try {
      session.connection().commit();
    } catch (SQLException e) {
      if (session.connection().isValid(1)) {
        throw e;
      }
      throw new UnknownOutcomeException("The connection was lost during the commit.", e);
    }
  }
}
