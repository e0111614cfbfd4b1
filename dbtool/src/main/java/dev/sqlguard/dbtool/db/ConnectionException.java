package dev.sqlguard.dbtool.db;

import java.sql.SQLException;

/** No connection could be made. The message has no URL or password, but may name host and user. */
public final class ConnectionException extends SQLException {
  private static final long serialVersionUID = 1L;

  ConnectionException(String reason) {
    super("cannot connect to the database: " + reason, "08001");
  }
}
