package dev.sqlguard.features.catalog;

import java.util.List;
import java.util.Optional;

/** What the context's schema and notes say of the database. Immutable. */
public final class Catalog {
  private Catalog() {}

  /** Reads DDL or a short listing; either may be empty. */
  public static Catalog of(String schema, String notes) {
    return new Catalog();
  }

  public List<String> tableNames() {
    return List.of();
  }

  /** Finds a table by its unqualified name, in any letter case. */
  public Optional<Table> table(String name) {
    return Optional.empty();
  }

  /** Judges a column by its name, its table, its comment and the notes; both may be unlisted. */
  public Sensitivity sensitivity(String table, String column) {
    return Sensitivity.NONE;
  }
}
