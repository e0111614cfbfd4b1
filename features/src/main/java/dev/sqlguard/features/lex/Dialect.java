package dev.sqlguard.features.lex;

import com.google.common.base.CharMatcher;
import java.util.Locale;

/** The engines whose lexical rules are known. */
public enum Dialect {
  POSTGRESQL,
  MYSQL,
  SQLITE,
  SQLSERVER,
  SNOWFLAKE,
  BIGQUERY,
  /** None given, or another engine: the most dangerous valid reading counts. */
  UNKNOWN;

  /** Reads the names that people give their engines. */
  public static Dialect named(String name) {
    return switch (CharMatcher.inRange('a', 'z').retainFrom(name.toLowerCase(Locale.ROOT))) {
      case "postgresql", "postgres", "pg", "psql", "pgsql" -> POSTGRESQL;
      case "mysql", "mariadb" -> MYSQL;
      case "sqlite" -> SQLITE;
      case "sqlserver", "mssql", "tsql", "transactsql", "microsoftsqlserver" -> SQLSERVER;
      case "snowflake" -> SNOWFLAKE;
      case "bigquery", "googlesql" -> BIGQUERY;
      default -> UNKNOWN;
    };
  }
}
