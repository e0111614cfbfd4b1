package dev.sqlguard.dbtool.catalog;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sqlguard.features.text.WordList;
import dev.sqlguard.service.config.snapshot.Snapshot;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** One schema of views, functions and triggers, built in a database of its own on each engine. */
enum Shop {
  POSTGRESQL("postgresql.sql", "SQLGUARD_TEST_POSTGRESQL_URL", "/postgres?"),
  MARIADB("mysql.sql", "SQLGUARD_TEST_MARIADB_URL", "/sqlguard?"),
  SQLITE("sqlite.sql", "", "");

  private static final String DATABASE = "catalog_test";

  private final String script;
  private final String variable;
  private final String path;

  Shop(String script, String variable, String path) {
    this.script = script;
    this.variable = variable;
    this.path = path;
  }

  /** Builds the database afresh and returns its URL; skips the test if there is no server. */
  String build(Path folder) throws SQLException {
    String url = "jdbc:sqlite:" + folder.resolve("shop.db");
    if (this != SQLITE) {
      String server = System.getenv().getOrDefault(variable, "");
      assumeTrue(!server.isEmpty() || System.getenv("SQLGUARD_TEST_REQUIRE_SERVERS") != null);
      run(server, List.of("DROP DATABASE IF EXISTS " + DATABASE, "CREATE DATABASE " + DATABASE));
      url = server.replace(path, "/" + DATABASE + "?");
    }
    run(url, WordList.lines(Shop.class, script));
    return url;
  }

  static void run(String url, List<String> statements) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  static Snapshot snapshot(String url) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url)) {
      return CatalogReader.read(connection);
    }
  }
}
