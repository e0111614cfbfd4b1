package dev.sqlguard.dbtool.run;

import dev.sqlguard.dbtool.catalog.CatalogReader;
import dev.sqlguard.dbtool.db.Database;
import dev.sqlguard.service.config.snapshot.Snapshot;
import java.sql.SQLException;
import java.time.Duration;

/** Reads the catalog under a time limit, since another session's lock can hold it up. */
public final class Snapshots {
  private static final Duration LIMIT = Duration.ofSeconds(30);

  private Snapshots() {}

  public static Snapshot take(Database database) throws SQLException {
    return Session.run(
        database, true, LIMIT, () -> false, session -> CatalogReader.read(session.connection()));
  }
}
