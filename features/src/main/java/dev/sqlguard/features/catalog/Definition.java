package dev.sqlguard.features.catalog;

import java.util.List;
import java.util.OptionalLong;

/**
 * One CREATE TABLE or CREATE VIEW. Schemas may each have one of the same name.
 *
 * @param schema empty when the DDL gives none
 * @param query a view's query; empty when it could not be read
 * @param rows an estimate, never a bound
 */
public record Definition(
    String schema, String name, Kind kind, List<String> columns, String query, OptionalLong rows) {
  /** What is defined. */
  public enum Kind {
    TABLE,
    VIEW,
    /** Its query fills it, but does not run when it is read. */
    MATERIALIZED_VIEW
  }
}
