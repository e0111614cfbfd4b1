package dev.sqlguard.dbtool.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.sqlguard.dbtool.db.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** A small made-up shop, in a SQLite file that goes when the process ends. */
final class Demo {
  private Demo() {}

  static Database create() throws IOException, SQLException {
    Path file = Files.createTempFile("sqlguard-demo-", ".db");
    file.toFile().deleteOnExit();
    Database database = new Database("jdbc:sqlite:" + file, "");
    try (Connection connection = database.openWritable();
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(
          Resources.toString(Resources.getResource(Demo.class, "demo.sql"), UTF_8));
      connection.commit();
    }
    return database;
  }
}
