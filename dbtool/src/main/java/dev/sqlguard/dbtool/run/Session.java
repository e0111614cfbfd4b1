package dev.sqlguard.dbtool.run;

import com.google.common.base.Splitter;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.sqlguard.dbtool.db.Database;
import dev.sqlguard.dbtool.db.Engine;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteLimits;

/**
 * One piece of work on a connection of its own, under a time limit.
 *
 * <p>Connections are never reused. So no setting, lock or temporary table outlives a call, a
 * restarted server needs no special care, and hanging up discards the rest of a result unread.
 */
final class Session {
  /** What is done on the connection. Whatever it does not commit is rolled back. */
  interface Work<T> {
    T on(Session session) throws SQLException;
  }

  /** Drivers hold a whole row in memory, so they are told to refuse more than this. */
  static final int FETCH_BYTES = 32 * 1024 * 1024;

  private static final Logger LOG = LoggerFactory.getLogger(Session.class);
  private static final int FETCH_ROWS = 8;
  private static final long SQLITE_HEAP_BYTES = 16L * FETCH_BYTES;
  private static final int WATCH_MS = 100;

  /** How much later than our own cancel the server's limit, and then the socket's, falls. */
  private static final Duration BACKSTOP = Duration.ofSeconds(3);

  /** Under these modes the server would not split the text into the tokens that were analysed. */
  private static final Set<String> LEXICAL_MODES =
      Set.of(
          "NO_BACKSLASH_ESCAPES",
          "ANSI_QUOTES",
          "ANSI",
          "DB2",
          "MAXDB",
          "MSSQL",
          "ORACLE",
          "POSTGRESQL");

  private static final ScheduledExecutorService WATCH =
      Executors.newScheduledThreadPool(
          4, new ThreadFactoryBuilder().setDaemon(true).setNameFormat("watch-%d").build());

  private final Engine engine;
  private final Connection connection;
  private final Statement statement;
  private final Duration limit;
  private final BooleanSupplier cancelled;
  private final long started = System.nanoTime();
  private boolean ended;

  private Session(Engine engine, Connection connection, Duration limit, BooleanSupplier cancelled)
      throws SQLException {
    this.engine = engine;
    this.connection = connection;
    this.limit = limit;
    this.cancelled = cancelled;
    statement = connection.createStatement();
  }

  static <T> T run(
      Database database, boolean readOnly, Duration limit, BooleanSupplier cancelled, Work<T> work)
      throws SQLException {
    Database bounded = database.fetchingAtMost(FETCH_BYTES);
    try (Connection connection = readOnly ? bounded.openReadOnly() : bounded.openWritable()) {
      return new Session(database.engine(), connection, limit, cancelled).watched(work);
    }
  }

  Engine engine() {
    return engine;
  }

  Connection connection() {
    return connection;
  }

  /** The session's only statement, which is the one that gets cancelled. */
  Statement statement() {
    return statement;
  }

  boolean isMariaDb() throws SQLException {
    return engine == Engine.MYSQL
        && connection.getMetaData().getDatabaseProductVersion().contains("MariaDB");
  }

  /** The first value of a query, or an empty string. */
  String value(String query) throws SQLException {
    try (ResultSet result = statement.executeQuery(query)) {
      String value = result.next() ? result.getString(1) : null;
      return value == null ? "" : value;
    }
  }

  long count(String query) throws SQLException {
    try (ResultSet result = statement.executeQuery(query)) {
      return result.next() ? result.getLong(1) : 0;
    }
  }

  /** Throws if the time is up or the caller has gone. */
  void checkWanted() throws SQLTimeoutException {
    if (cancelled.getAsBoolean()) {
      throw new SQLTimeoutException("The call was cancelled.");
    }
    if (late()) {
      throw new SQLTimeoutException(
          "The statement was cancelled at the time limit of %d s. Make it cheaper: filter on"
                  .formatted(limit.toSeconds())
              + " indexed columns, join on keys, or bound the recursion.");
    }
  }

  private <T> T watched(Work<T> work) throws SQLException {
    // Repeated, because a cancel that arrives between two statements or fetches is lost.
    Future<?> watch =
        WATCH.scheduleWithFixedDelay(this::enforce, WATCH_MS, WATCH_MS, TimeUnit.MILLISECONDS);
    try {
      configure();
      return work.on(this);
    } catch (SQLException e) {
      if (!(e instanceof Writes.UnknownOutcomeException)) {
        checkWanted();
      }
      throw e;
    } finally {
      watch.cancel(false);
      end();
    }
  }

  private boolean late() {
    return System.nanoTime() - started > limit.toNanos();
  }

  private synchronized void enforce() {
    if (!ended && (late() || cancelled.getAsBoolean())) {
      try {
        statement.cancel();
      } catch (SQLException e) {
        LOG.debug("cannot cancel a statement (SQLSTATE {})", e.getSQLState());
      }
    }
  }

  private synchronized void end() throws SQLException {
    ended = true;
    if (engine == Engine.MYSQL) {
      // A polite close would first read the rest of the result.
      connection.abort(Runnable::run);
    }
  }

  private void configure() throws SQLException {
    statement.setEscapeProcessing(false);
    long serverMs = limit.plus(BACKSTOP).toMillis();
    if (engine == Engine.SQLITE) {
      SQLiteConnection sqlite = connection.unwrap(SQLiteConnection.class);
      sqlite.setLimit(SQLiteLimits.SQLITE_LIMIT_LENGTH, FETCH_BYTES);
      value("PRAGMA hard_heap_limit = " + SQLITE_HEAP_BYTES);
      return;
    }
    connection.setNetworkTimeout(Runnable::run, (int) (serverMs + BACKSTOP.toMillis()));
    if (engine == Engine.POSTGRESQL) {
      statement.execute(
          "SET LOCAL standard_conforming_strings = on; SET LOCAL statement_timeout = " + serverMs);
    } else {
      String modes =
          Splitter.on(',')
              .splitToStream(value("SELECT @@sql_mode"))
              .filter(mode -> !LEXICAL_MODES.contains(mode))
              .collect(Collectors.joining(","));
      String timeLimit =
          isMariaDb()
              ? "max_statement_time = " + serverMs / 1000
              : "max_execution_time = " + serverMs;
      statement.execute("SET SESSION sql_mode = '" + modes + "', " + timeLimit);
    }
    statement.setFetchSize(engine == Engine.MYSQL ? 1 : FETCH_ROWS);
  }
}
