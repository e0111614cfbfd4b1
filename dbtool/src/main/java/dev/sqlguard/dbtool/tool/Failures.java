package dev.sqlguard.dbtool.tool;

import com.google.common.base.Throwables;
import dev.sqlguard.dbtool.db.ConnectionException;
import dev.sqlguard.dbtool.db.Database;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;

/** Words a database's error for the agent. */
final class Failures {
  /** How the three drivers say that a row is past the size that they were told to fetch. */
  private static final List<String> TOO_BIG =
      List.of("maxResultBuffer", "maxAllowedPacket", "SQLITE_TOOBIG");

  private static final List<String> NO_SUCH_NAME =
      List.of(
          "no such table", "no such column", "does not exist", "doesn't exist", "Unknown column");

  private Failures() {}

  static Refusal refusal(SQLException e, Database database) {
    // These messages name the host and the user, which are for the operator's log.
    if (e instanceof ConnectionException) {
      return new Refusal(
          "The database cannot be reached.", "Try again shortly: each call connects anew.");
    }
    String message = database.describe(e).replaceFirst("^\\(conn=\\d+\\) ", "");
    String causes = Throwables.getCausalChain(e).toString();
    if (TOO_BIG.stream().anyMatch(causes::contains)) {
      return new Refusal(
          "A value is too large to fetch.", "Select its length, or a part of it with substr().");
    }
    if (Objects.requireNonNullElse(e.getSQLState(), "").startsWith("08")) {
      return new Refusal(
          "The connection to the database was lost.", "Try again: each call connects anew.");
    }
    return new Refusal(
        message,
        NO_SUCH_NAME.stream().anyMatch(message::contains)
            ? "Use the names in the description of query_db, or look them up with describe_table."
            : "");
  }
}
