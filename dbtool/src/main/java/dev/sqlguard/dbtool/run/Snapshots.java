package dev.sqlguard.dbtool.run;

import dev.sqlguard.dbtool.catalog.CatalogReader;
import dev.sqlguard.dbtool.db.Database;
import dev.sqlguard.dbtool.db.Engine;
import dev.sqlguard.service.config.snapshot.Snapshot;
import dev.sqlguard.service.config.snapshot.Snapshot.Column;
import dev.sqlguard.service.config.snapshot.Snapshot.Table;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * One reading of the catalog.
 *
 * @param whole for the guard, since a view can reach what the role cannot
 * @param usable for the model: the tables and columns that the role has a right to
 */
public record Snapshots(Snapshot whole, Snapshot usable) {
  private static final Duration LIMIT = Duration.ofSeconds(30);

  /** Only PostgreSQL's catalog shows a role what it has no right to. */
  private static final String DENIED =
      """
      SELECT n.nspname, c.relname, a.attname FROM pg_catalog.pg_attribute a
      JOIN pg_catalog.pg_class c ON c.oid = a.attrelid AND c.relkind IN ('r', 'p', 'f', 'v', 'm')
      JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
      WHERE a.attnum > 0 AND NOT (pg_catalog.has_schema_privilege(n.oid, 'USAGE')
        AND pg_catalog.has_column_privilege(c.oid, a.attnum, 'SELECT, INSERT, UPDATE'))
      """;

  /** Reads under a time limit, since another session's lock can hold it up. */
  public static Snapshots take(Database database) throws SQLException {
    return Session.run(
        database,
        true,
        LIMIT,
        () -> false,
        session -> {
          Snapshot whole = CatalogReader.read(session.connection());
          return new Snapshots(
              whole, session.engine() == Engine.POSTGRESQL ? usable(whole, session) : whole);
        });
  }

  private static Snapshot usable(Snapshot whole, Session session) throws SQLException {
    Set<List<String>> denied = new HashSet<>();
    session.statement().setFetchSize(0);
    try (ResultSet rows = session.statement().executeQuery(DENIED)) {
      while (rows.next()) {
        denied.add(List.of(rows.getString(1), rows.getString(2), rows.getString(3)));
      }
    }
    List<Table> tables = new ArrayList<>();
    for (Table table : whole.tables()) {
      List<Column> columns =
          table.columns().stream()
              .filter(c -> !denied.contains(List.of(table.schema(), table.name(), c.name())))
              .toList();
      if (!columns.isEmpty()) {
        tables.add(table.withColumns(columns));
      }
    }
    return new Snapshot(whole.version(), whole.dialect(), List.of(), tables, List.of());
  }
}
