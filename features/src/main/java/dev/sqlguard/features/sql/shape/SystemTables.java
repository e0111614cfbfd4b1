package dev.sqlguard.features.sql.shape;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.text.Words;
import java.util.Set;

/** Recognises the tables in which a database describes itself. */
final class SystemTables {
  private static final Set<String> SCHEMAS =
      Set.of("information_schema", "pg_catalog", "sys", "performance_schema");
  private static final Set<String> SQLITE =
      Set.of(
          "sqlite_master",
          "sqlite_schema",
          "sqlite_temp_master",
          "sqlite_temp_schema",
          "sqlite_sequence",
          "sqlite_stat1",
          "sysobjects",
          "syscolumns",
          "__tables__");
  private static final Set<String> SECRETS =
      Set.of(
          "pg_shadow",
          "pg_authid",
          "pg_user_mapping",
          "pg_user_mappings",
          "pg_subscription",
          "sql_logins");

  /** These hold samples or copies of users' rows. */
  private static final Set<String> DATA =
      Set.of(
          "pg_stats",
          "pg_statistic",
          "pg_stats_ext",
          "pg_stats_ext_exprs",
          "pg_statistic_ext_data",
          "pg_largeobject",
          "column_statistics");

  private SystemTables() {}

  static boolean describesSchema(Name table, Catalog catalog) {
    String name = Words.fold(table.name());
    if (holdsSecrets(table) || DATA.contains(name)) {
      return false;
    }
    boolean prefixed =
        name.startsWith("pg_") && table.qualifiers().isEmpty() && !catalog.listed(name);
    return prefixed || SQLITE.contains(name) || SCHEMAS.contains(schema(table));
  }

  static boolean holdsSecrets(Name table) {
    String name = Words.fold(table.name());
    return SECRETS.contains(name)
        || (schema(table).equals("mysql")
            && Set.of("user", "global_priv", "servers").contains(name));
  }

  private static String schema(Name table) {
    return Words.fold(table.schema());
  }
}
