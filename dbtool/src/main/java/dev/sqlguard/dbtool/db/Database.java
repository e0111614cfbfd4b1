package dev.sqlguard.dbtool.db;

import dev.sqlguard.service.cli.UsageException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteOpenMode;

/**
 * A database that can be connected to. It keeps its URL and password to itself: show an exception
 * only through {@link #describe}.
 */
public final class Database {
  private static final int CONNECT_SECONDS = 10;
  private static final Pattern LOOPBACK =
      Pattern.compile("jdbc:mariadb://(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?([/?].*)?");
  private static final Pattern TLS_SETTING = Pattern.compile("(?i)[?&](sslMode|useSsl)=");

  // The drivers' own logs quote URLs. Held here because the logging system holds loggers weakly.
  private static final Logger POSTGRESQL_LOG = Logger.getLogger("org.postgresql");

  static {
    POSTGRESQL_LOG.setLevel(Level.OFF);
    System.setProperty("mariadb.logging.disable", "true");
  }

  private final Engine engine;
  private final String url;
  private final String password;
  private final Secrets secrets;

  /**
   * Names a database, without connecting.
   *
   * @param password empty if the URL has it or none is needed
   * @throws UsageException if the URL is not one of a supported engine
   */
  public Database(String givenUrl, String password) {
    engine =
        Engine.ofUrl(givenUrl)
            .orElseThrow(
                () ->
                    new UsageException(
                        "the database URL must look like jdbc:sqlite:FILE,"
                            + " jdbc:postgresql://HOST/NAME?user=USER or"
                            + " jdbc:mariadb://HOST/NAME?user=USER (or jdbc:mysql:)"));
    url = forDriver(engine, givenUrl);
    this.password = password;
    secrets = new Secrets(List.of(givenUrl, url), password);
  }

  private Database(Database base, String setting) {
    engine = base.engine;
    url = base.url + setting;
    password = base.password;
    secrets = base.secrets;
  }

  /** The same database, with a server's driver set to refuse more than this in one fetch. */
  public Database fetchingAtMost(int bytes) {
    return new Database(
        this,
        switch (engine) {
          case SQLITE -> "";
          case POSTGRESQL -> "&maxResultBuffer=" + bytes;
          case MYSQL -> "&maxAllowedPacket=" + bytes;
        });
  }

  public Engine engine() {
    return engine;
  }

  /** A new connection, inside a read-only transaction. Closing it rolls that back. */
  public Connection openReadOnly() throws SQLException {
    return open(true);
  }

  /** A new connection that can write, with auto-commit off. */
  public Connection openWritable() throws SQLException {
    return open(false);
  }

  /** The text without the URL or any password. */
  public String scrub(String text) {
    return secrets.scrub(text);
  }

  /** A failure's message, fit to show. Never log the exception itself: its causes are not. */
  public String describe(Throwable failure) {
    return scrub(Objects.requireNonNullElse(failure.getMessage(), failure.toString()));
  }

  @Override
  public String toString() {
    return engine.dialect() + " database";
  }

  private Connection open(boolean readOnly) throws SQLException {
    Connection connection = connect(readOnly);
    try (Statement setup = connection.createStatement()) {
      if (engine == Engine.SQLITE) {
        // Fails now if the file is no database.
        setup.execute("PRAGMA schema_version");
        setup.execute(readOnly ? "PRAGMA query_only = ON" : "PRAGMA foreign_keys = ON");
      } else if (readOnly && engine == Engine.MYSQL) {
        setup.execute("SET SESSION TRANSACTION READ ONLY");
      } else if (readOnly) {
        connection.setReadOnly(true);
      }
      connection.setAutoCommit(false);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw new ConnectionException(describe(e));
    }
  }

  private Connection connect(boolean readOnly) throws ConnectionException {
    Properties settings = new Properties();
    if (engine == Engine.SQLITE) {
      SQLiteConfig config = new SQLiteConfig();
      config.setReadOnly(readOnly);
      config.resetOpenMode(SQLiteOpenMode.CREATE);
      settings = config.toProperties();
    } else if (engine == Engine.POSTGRESQL) {
      settings.setProperty("ApplicationName", "sqlguard");
      settings.setProperty("loginTimeout", Integer.toString(CONNECT_SECONDS));
    } else {
      settings.setProperty("connectTimeout", Integer.toString(1000 * CONNECT_SECONDS));
    }
    if (!password.isEmpty() && engine != Engine.SQLITE) {
      settings.setProperty("password", password);
    }
    try {
      return DriverManager.getConnection(url, settings);
    } catch (SQLException | RuntimeException e) {
      throw new ConnectionException(
          engine == Engine.SQLITE
              ? "the SQLite file does not exist or cannot be opened: " + describe(e)
              : describe(e));
    }
  }

  /** Adds the settings that safety rests on. They go last, where they override the URL's own. */
  private static String forDriver(Engine engine, String given) {
    String separator = given.contains("?") ? "&" : "?";
    return switch (engine) {
      case SQLITE -> given;
      case POSTGRESQL -> given + separator + "preferQueryMode=extended&readOnlyMode=transaction";
      case MYSQL -> {
        String url = given.replaceFirst("^jdbc:mysql:", "jdbc:mariadb:");
        // The driver demands verified TLS by default, which a local server seldom offers.
        boolean plain = LOOPBACK.matcher(url).matches() && !TLS_SETTING.matcher(url).find();
        yield url
            + separator
            + (plain ? "sslMode=disable&allowPublicKeyRetrieval=true&" : "")
            + "allowMultiQueries=false&allowLocalInfile=false&tinyInt1isBit=false"
            + "&yearIsDateType=false";
      }
    };
  }
}
