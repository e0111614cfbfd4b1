package dev.sqlguard.dbtool.run;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sqlguard.dbtool.db.Database;
import dev.sqlguard.dbtool.db.Engine;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Runs proved reads. */
public final class Reads {
  private static final Set<String> EXPLAINS = Set.of("EXPLAIN", "DESCRIBE", "DESC");

  private final Database database;
  private final Caps caps;

  public Reads(Database database, Caps caps) {
    this.database = database;
    this.caps = caps;
  }

  /** The start of the statement's result. */
  public ObjectNode run(Sql sql, BooleanSupplier cancelled) throws SQLException {
    checkArgument(sql.isProvedRead(), "not a proved read");
    return Session.run(
        database,
        !explainsChangeOnMySql(sql),
        caps.time(),
        cancelled,
        session -> {
          Statement statement = session.statement();
          // One more than is returned, to tell whether more exist.
          int wanted = caps.rows() + 1;
          if (session.engine() == Engine.MYSQL) {
            statement.execute("SET SESSION sql_select_limit = " + wanted);
          } else {
            statement.setMaxRows(wanted);
          }
          Rows rows = new Rows(session.engine(), caps);
          if (session.engine() == Engine.SQLITE) {
            // Its errors do not say whether they come from the text or from a row.
            session.connection().prepareStatement(sql.text()).close();
          }
          try {
            if (statement.execute(sql.text())) {
              rows.take(statement.getResultSet());
            }
          } catch (SQLException e) {
            throw ReadErrors.withoutValues(e, session.engine());
          }
          // An interrupted SLEEP, for one, returns a value and no error.
          session.checkWanted();
          return rows.toJson();
        });
  }

  /** MySQL refuses to plan a change in a read-only transaction, though it would not run it. */
  private boolean explainsChangeOnMySql(Sql sql) {
    if (database.engine() != Engine.MYSQL || !EXPLAINS.contains(sql.tokens().key(0))) {
      return false;
    }
    int first = sql.tokens().find(0, "SELECT", "ANALYZE", "INSERT", "REPLACE", "UPDATE", "DELETE");
    return first >= 0 && first == sql.verb();
  }
}
