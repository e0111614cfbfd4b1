package dev.sqlguard.dbtool.catalog;

import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.service.config.snapshot.Snapshot;
import java.sql.Connection;
import java.sql.SQLException;

/** Takes a snapshot of a live database's catalog. It only reads, and copies no row's values. */
public final class CatalogReader {
  private CatalogReader() {}

  /** Reads what the connection's role can see. The connection's settings are left as they are. */
  public static Snapshot read(Connection connection) throws SQLException {
    String product = connection.getMetaData().getDatabaseProductName();
    Dialect dialect = Dialect.named(product);
    Survey survey = new Survey(connection, dialect);
    switch (dialect) {
      case POSTGRESQL -> PostgresCatalog.read(survey);
      case MYSQL -> MysqlCatalog.read(survey);
      case SQLITE -> SqliteCatalog.read(survey);
      default ->
          throw new SQLException(
              "the catalog of "
                  + product
                  + " cannot be read; use PostgreSQL, MySQL, MariaDB or SQLite");
    }
    return Labels.guessed(survey.snapshot());
  }
}
