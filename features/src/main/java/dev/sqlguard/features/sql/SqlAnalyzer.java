package dev.sqlguard.features.sql;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.request.Call;
import dev.sqlguard.features.request.Deadline;
import java.util.List;

/** Finds a call's SQL and says what it does. */
public final class SqlAnalyzer {
  private SqlAnalyzer() {}

  /** One script for each SQL argument, and for each other argument that is SQL. */
  public static List<Script> analyze(
      Call call, Dialect dialect, Catalog catalog, Deadline deadline) {
    throw new UnsupportedOperationException();
  }

  /** Whether {@code text} is a SQL statement rather than prose. */
  public static boolean isSql(String text, Dialect dialect) {
    throw new UnsupportedOperationException();
  }
}
