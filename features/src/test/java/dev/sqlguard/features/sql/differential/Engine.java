package dev.sqlguard.features.sql.differential;

import com.google.common.io.Resources;
import dev.sqlguard.features.lex.Dialect;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;
import java.util.Properties;
import java.util.UUID;

/** A real database holding the fixture in a schema of its own. It gets each text whole. */
final class Engine implements AutoCloseable {
  private static final String DATA =
      "(SELECT sum(qty) FROM orders), (SELECT sum(stock) FROM products),"
          + " (SELECT count(*) FROM change_log), (SELECT sum(capacity) FROM warehouses)";

  private final Dialect dialect;
  private final Connection connection;
  private final String schema = "differential_" + UUID.randomUUID().toString().substring(0, 8);
  private final String fixture;

  /** What a text did. {@code rows} adds up every result, those before an error too. */
  record Outcome(boolean failed, long rows, boolean changed) {}

  private String state;

  Engine(Dialect dialect, String url) throws SQLException, IOException {
    this.dialect = dialect;
    Properties options = new Properties();
    options.setProperty("preferQueryMode", "simple");
    options.setProperty("allowMultiQueries", "true");
    connection = DriverManager.getConnection(url, options);
    String name = "fixture-" + dialect.name().toLowerCase(Locale.ROOT) + ".sql";
    fixture =
        Resources.toString(Resources.getResource(Engine.class, name), StandardCharsets.UTF_8)
            .replace("DELIMITER //", "")
            .replace("DELIMITER ;", "")
            .replace("END//", "END");
    if (dialect != Dialect.SQLITE) {
      execute("CREATE SCHEMA " + schema);
      execute((dialect == Dialect.MYSQL ? "USE " : "SET search_path TO ") + schema);
    }
    execute(fixture.strip());
    state = state();
  }

  String fixture() {
    return fixture;
  }

  Outcome run(String sql) throws SQLException {
    long[] rows = {0};
    boolean failed = false;
    try {
      execute(sql, rows);
    } catch (SQLException e) {
      failed = true;
      rollBack();
    }
    boolean changed = !state().equals(state);
    if (changed) {
      restore();
      state = state();
    }
    return new Outcome(failed, rows[0], changed);
  }

  /** The rows of a single read. SQLite's driver returns rows only when it runs one statement. */
  long rows(String sql, Outcome outcome) throws SQLException {
    if (dialect != Dialect.SQLITE) {
      return outcome.rows();
    }
    try (Statement statement = connection.createStatement()) {
      return statement.execute(sql) ? count(statement.getResultSet()) : 0;
    }
  }

  private void rollBack() {
    try {
      execute("ROLLBACK");
    } catch (SQLException expected) {
      // SQLite objects when no transaction is open.
    }
  }

  /** Undoes just enough that each generated write would show again. */
  private void restore() throws SQLException {
    rollBack();
    execute("DROP TABLE IF EXISTS made");
    execute(
        "DELETE FROM change_log; INSERT INTO change_log (id, action) VALUES (-1, 'a'), (-2, 'b')");
    execute(
        switch (dialect) {
          case POSTGRESQL -> "SELECT pg_advisory_unlock_all(); RESET lock_timeout";
          case MYSQL -> "DO RELEASE_ALL_LOCKS(); SET @kept = NULL";
          default -> "PRAGMA user_version = 0";
        });
  }

  private String state() throws SQLException {
    String more =
        switch (dialect) {
          case POSTGRESQL ->
              "to_regclass('made'), (SELECT last_value + is_called::int FROM ticket_seq),"
                  + " (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'"
                  + " AND pid = pg_backend_pid()), current_setting('lock_timeout'),"
                  + " (SELECT sum(xmax::text::bigint) FROM shipments)";
          case MYSQL ->
              "(SELECT count(*) FROM information_schema.tables WHERE table_schema = DATABASE()"
                  + " AND table_name = 'made'), (SELECT next_not_cached_value FROM ticket_seq),"
                  + " IS_USED_LOCK(DATABASE()), @kept";
          default -> "(SELECT count(*) FROM sqlite_master), (SELECT * FROM pragma_user_version)";
        };
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT " + DATA + ", " + more)) {
      row.next();
      StringBuilder values = new StringBuilder();
      for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
        values.append(row.getString(i)).append('|');
      }
      return values.toString();
    }
  }

  private void execute(String sql) throws SQLException {
    execute(sql, new long[1]);
  }

  private void execute(String sql, long[] rows) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      if (dialect == Dialect.SQLITE) {
        statement.executeUpdate(sql);
        return;
      }
      statement.setEscapeProcessing(false);
      boolean result = statement.execute(sql);
      while (result || statement.getUpdateCount() >= 0) {
        rows[0] += result ? count(statement.getResultSet()) : 0;
        result = statement.getMoreResults();
      }
    }
  }

  private static long count(ResultSet result) throws SQLException {
    try (result) {
      long rows = 0;
      while (result.next()) {
        rows++;
      }
      return rows;
    }
  }

  @Override
  public void close() throws SQLException {
    try (connection) {
      if (dialect != Dialect.SQLITE) {
        execute("DROP SCHEMA " + schema + (dialect == Dialect.POSTGRESQL ? " CASCADE" : ""));
      }
    }
  }
}
