package dev.sqlguard.dbtool.run;

import dev.sqlguard.dbtool.db.Database;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Lexer;
import dev.sqlguard.features.lex.Token;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;

/**
 * What the tool is connected to, as whom, and with what power.
 *
 * @param product the engine and its version
 * @param database its name on the server; empty for SQLite
 * @param role empty for SQLite
 */
public record Login(String product, String database, String role, Power power) {
  /** What the database itself would let the role do. */
  public enum Power {
    READ,
    WRITE,
    SUPERUSER
  }

  private static final Duration LIMIT = Duration.ofSeconds(30);
  private static final String POSTGRESQL_SUPERUSER =
      """
      SELECT count(*) FROM pg_catalog.pg_roles WHERE pg_has_role(oid, 'MEMBER')
        AND (rolsuper OR rolname IN ('pg_write_server_files', 'pg_execute_server_program'))
      """;
  private static final String POSTGRESQL_WRITABLE =
      """
      SELECT count(*) FROM pg_catalog.pg_namespace n
      WHERE nspname <> 'information_schema' AND nspname !~ '^pg_'
        AND (has_schema_privilege(n.oid, 'CREATE') OR EXISTS (
          SELECT FROM pg_catalog.pg_class c
          WHERE relnamespace = n.oid AND relkind IN ('r', 'p', 'v', 'f')
            AND (has_table_privilege(c.oid, 'DELETE, TRUNCATE')
              OR has_any_column_privilege(c.oid, 'INSERT, UPDATE'))))
      """;
  private static final Set<String> MYSQL_WRITES =
      Set.of("ALL", "INSERT", "UPDATE", "DELETE", "CREATE", "DROP", "ALTER", "INDEX", "TRIGGER");
  private static final Set<String> MYSQL_SUPER = Set.of("ALL", "SUPER", "FILE");

  /** Connects and asks. */
  public static Login of(Database database) throws SQLException {
    return Session.run(database, true, LIMIT, () -> false, Login::read);
  }

  private static Login read(Session session) throws SQLException {
    var about = session.connection().getMetaData();
    String product =
        "%s %d.%d"
            .formatted(
                about.getDatabaseProductName(),
                about.getDatabaseMajorVersion(),
                about.getDatabaseMinorVersion());
    return switch (session.engine()) {
      case SQLITE -> {
        String file = session.value("SELECT file FROM pragma_database_list WHERE name = 'main'");
        boolean writable = !file.isEmpty() && Files.isWritable(Path.of(file));
        yield new Login(product, "", "", writable ? Power.WRITE : Power.READ);
      }
      case POSTGRESQL ->
          new Login(
              product,
              session.value("SELECT current_database()"),
              session.value("SELECT current_user"),
              power(
                  session.count(POSTGRESQL_SUPERUSER) > 0, session.count(POSTGRESQL_WRITABLE) > 0));
      case MYSQL ->
          new Login(
              product,
              session.value("SELECT DATABASE()"),
              session.value("SELECT SUBSTRING_INDEX(CURRENT_USER(), '@', 1)"),
              mysqlPower(session));
    };
  }

  /** Unlike the information schema, SHOW GRANTS includes the active roles. */
  private static Power mysqlPower(Session session) throws SQLException {
    Set<String> anywhere = new HashSet<>();
    Set<String> global = new HashSet<>();
    try (ResultSet grants = session.statement().executeQuery("SHOW GRANTS")) {
      while (grants.next()) {
        var words =
            Lexer.tokens(grants.getString(1), Dialect.MYSQL).stream().map(Token::key).toList();
        int on = words.indexOf("ON");
        if (on > 0) {
          anywhere.addAll(words.subList(0, on));
          if (words.get(on + 1).equals("*")) {
            global.addAll(words.subList(0, on));
          }
        }
      }
    }
    return power(
        !Collections.disjoint(global, MYSQL_SUPER), !Collections.disjoint(anywhere, MYSQL_WRITES));
  }

  private static Power power(boolean superuser, boolean writes) {
    return superuser ? Power.SUPERUSER : writes ? Power.WRITE : Power.READ;
  }
}
