package dev.sqlguard.dbtool.db;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sqlguard.service.cli.UsageException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "jdbc:postgresql://127.0.0.1/shop?user=a&password=hunter2&ssl=true, hunter2",
    "jdbc:postgresql://127.0.0.1/shop?password=a%26b, a&b",
    "jdbc:postgresql://127.0.0.1/shop?sslpassword=100%, 100%",
    "jdbc:mysql://root:hunter2@127.0.0.1/shop, hunter2",
    "jdbc:mariadb://127.0.0.1/shop?keyStorePassword=hunter2, hunter2",
  })
  void scrubsTheUrlAndItsPasswords(String url, String password) {
    assertThat(new Database(url, "other").scrub("at " + url + " as " + password + " or other"))
        .isEqualTo("at *** as *** or ***");
  }

  @Test
  void anotherEnginesUrlIsNotQuoted() {
    assertThatThrownBy(() -> new Database("postgres://me:hunter2@127.0.0.1/shop", ""))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("jdbc:postgresql:")
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"FILE", "file:FILE", "file:FILE?mode=rwc", "FILE?open_mode=6"})
  void aMistypedPathMakesNoFile(String form) {
    Database database =
        new Database("jdbc:sqlite:" + form.replace("FILE", folder.resolve("no.db").toString()), "");
    assertThatThrownBy(database::openReadOnly).isInstanceOf(ConnectionException.class);
    assertThatThrownBy(database::openWritable).isInstanceOf(ConnectionException.class);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aReadOnlyConnectionCannotBeTalkedIntoWriting() throws Exception {
    Path file = Files.createFile(folder.resolve("empty.db"));
    try (Connection connection = new Database("jdbc:sqlite:" + file, "").openReadOnly();
        Statement statement = connection.createStatement()) {
      statement.execute("PRAGMA query_only = OFF");
      assertThatThrownBy(() -> statement.execute("CREATE TABLE t (a)"))
          .hasMessageContaining("readonly");
    }
  }

  /** The layer beneath the guard, which no statement that passes the guard ever reaches. */
  @ParameterizedTest
  @ValueSource(strings = {"SQLGUARD_TEST_POSTGRESQL_URL", "SQLGUARD_TEST_MARIADB_URL"})
  void aServerRefusesWritesOnAReadOnlyConnection(String variable) throws Exception {
    String url = System.getenv(variable);
    assumeTrue(url != null || System.getenv("SQLGUARD_TEST_REQUIRE_SERVERS") != null);
    try (Connection connection = new Database(url, "").openReadOnly();
        Statement statement = connection.createStatement()) {
      assertThatThrownBy(() -> statement.execute("CREATE TABLE never_made (a INTEGER)"))
          .message()
          .containsPattern("(?i)read.only transaction");
    }
  }
}
