package dev.sqlguard.dbtool.run;

import com.google.common.base.CharMatcher;
import dev.sqlguard.dbtool.db.Engine;
import java.sql.SQLException;
import java.util.Objects;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/**
 * Keeps rows out of errors. A failed cast quotes its value, even from a column that is only
 * filtered on, and that the guard would not have let the statement return.
 */
final class ReadErrors {
  private static final CharMatcher BEFORE_VALUE = CharMatcher.anyOf("\"'`:\n");
  private static final int MYSQL_AMBIGUOUS_COLUMN = 1052;

  private ReadErrors() {}

  /** The error up to where it may quote a value; whole if it is about the statement's text. */
  static SQLException withoutValues(SQLException e, Engine engine) {
    String message = Objects.requireNonNullElse(e.getMessage(), "");
    if (e instanceof PSQLException postgresql) {
      ServerErrorMessage server = postgresql.getServerErrorMessage();
      if (server == null || server.getPosition() > 0) {
        return e;
      }
      message = Objects.requireNonNullElse(server.getMessage(), "");
    } else if (engine == Engine.MYSQL
        && (Objects.requireNonNullElse(e.getSQLState(), "").startsWith("42")
            || e.getErrorCode() == MYSQL_AMBIGUOUS_COLUMN)) {
      return e;
    }
    int end = BEFORE_VALUE.indexIn(message);
    return new SQLException(
        end < 0 ? message : message.substring(0, end).strip() + " [the rest may quote a row]",
        e.getSQLState(),
        e);
  }
}
