package dev.sqlguard.dbtool.db;

import dev.sqlguard.service.cli.UsageException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that names a database. A picocli mixin. */
public final class DatabaseOptions {
  @Option(
      names = "--db",
      paramLabel = "JDBC_URL",
      description =
          "jdbc:sqlite:FILE, jdbc:postgresql://HOST/NAME?user=USER, or the same with mariadb or"
              + " mysql. Default: SQLGUARD_DB_URL. The password may be in SQLGUARD_DB_PASSWORD.")
  private @Nullable String url;

  /** Whether the command line, as opposed to the environment, names a database. */
  public boolean given() {
    return url != null;
  }

  /** The database, not yet connected to. */
  public Database database() {
    String chosen = url != null ? url : System.getenv().getOrDefault("SQLGUARD_DB_URL", "");
    if (chosen.isBlank()) {
      throw new UsageException("name a database with --db JDBC_URL, or in SQLGUARD_DB_URL");
    }
    return new Database(chosen.strip(), System.getenv().getOrDefault("SQLGUARD_DB_PASSWORD", ""));
  }
}
