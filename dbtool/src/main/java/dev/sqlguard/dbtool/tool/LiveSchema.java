package dev.sqlguard.dbtool.tool;

import dev.sqlguard.dbtool.db.Database;
import dev.sqlguard.dbtool.run.Snapshots;
import dev.sqlguard.service.cli.Terminal;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The database's schema, read again when it is wanted and has grown stale. */
public final class LiveSchema {
  private static final Logger LOG = LoggerFactory.getLogger(LiveSchema.class);
  private static final Duration FRESH_FOR = Duration.ofSeconds(30);

  private final Database database;
  private Consumer<Schema> listener = changed -> {};
  private Schema schema;
  private long staleAt;

  public LiveSchema(Database database) throws SQLException {
    this.database = database;
    var snapshot = Snapshots.take(database);
    snapshot.whole().warnings().forEach(warning -> LOG.warn("{}", Terminal.escape(warning)));
    schema = new Schema(snapshot);
    staleAt = System.nanoTime() + FRESH_FOR.toNanos();
  }

  /** The schema as it was last read. */
  public synchronized Schema latest() {
    return schema;
  }

  /** Sets who is told when the overview changes. */
  public synchronized void onChange(Consumer<Schema> newListener) {
    listener = newListener;
  }

  synchronized Schema current() throws SQLException {
    if (System.nanoTime() - staleAt >= 0) {
      Schema before = schema;
      schema = new Schema(Snapshots.take(database));
      staleAt = System.nanoTime() + FRESH_FOR.toNanos();
      if (!schema.overview().equals(before.overview())) {
        listener.accept(schema);
      }
    }
    return schema;
  }

  synchronized void expire() {
    staleAt = System.nanoTime();
  }

  /** A failure here must not hide that a write was committed; the next call tries again. */
  void refreshIfPossible() {
    expire();
    try {
      current();
    } catch (SQLException e) {
      LOG.warn("cannot read the catalog: {}", Terminal.escape(database.describe(e)));
    }
  }
}
