package dev.sqlguard.dbtool.run;

import dev.sqlguard.dbtool.db.Database;
import dev.sqlguard.dbtool.db.Engine;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.RowChange;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;

/** What a rollback would not undo, in words for the person who approves a write. */
public final class Caveats {
  private static final String UNTRANSACTIONAL =
      """
      SELECT CONCAT(t.table_schema, '.', t.table_name, ' (', t.engine, ')')
      FROM information_schema.tables t JOIN information_schema.engines e ON e.engine = t.engine
      WHERE t.table_schema = COALESCE(?, DATABASE()) AND t.table_name = ?
        AND e.transactions <> 'YES'
      """;

  private final Database database;
  private final Caps caps;

  public Caveats(Database database, Caps caps) {
    this.database = database;
    this.caps = caps;
  }

  /** One sentence for each thing that the transaction does not cover. */
  public List<String> of(Sql sql, BooleanSupplier cancelled) throws SQLException {
    List<String> caveats = new ArrayList<>();
    if (database.engine() == Engine.MYSQL) {
      if (!Writes.isLimited(sql) || sql.does(Operation.SETTING)) {
        caveats.add("This CANNOT be rolled back: MySQL and MariaDB commit it as it runs.");
      }
      for (String table :
          Session.run(database, true, caps.time(), cancelled, s -> untransactional(s, sql))) {
        caveats.add("Changes to " + table + " CANNOT be rolled back: it has no transactions.");
      }
      if (!sql.analysis().alsoChanges().isEmpty()) {
        caveats.add("Rows changed through foreign keys are not counted: the server does not tell.");
      }
    }
    if (sql.does(Operation.UNKNOWN)) {
      caveats.add("Its effects are unknown, and a rollback may not undo them all.");
    }
    if (sql.does(Operation.SIDE_EFFECT, Operation.EXPORT, Operation.FILE_ACCESS)) {
      caveats.add("A rollback does not undo effects on files, sequences or other sessions.");
    }
    return caveats;
  }

  private static Set<String> untransactional(Session session, Sql sql) throws SQLException {
    Set<String> found = new TreeSet<>();
    try (PreparedStatement lookUp = session.connection().prepareStatement(UNTRANSACTIONAL)) {
      for (RowChange change : sql.analysis().shape().changes()) {
        List<String> tables = new ArrayList<>(sql.analysis().alsoChanges());
        tables.add(change.table().name());
        List<String> schema = change.table().qualifiers();
        lookUp.setString(1, schema.isEmpty() ? null : schema.get(schema.size() - 1));
        for (String table : tables) {
          lookUp.setString(2, table);
          try (ResultSet result = lookUp.executeQuery()) {
            while (result.next()) {
              found.add(result.getString(1));
            }
          }
        }
      }
    }
    return found;
  }
}
