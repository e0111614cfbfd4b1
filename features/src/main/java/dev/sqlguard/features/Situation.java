package dev.sqlguard.features;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.catalog.SchemaText;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.standing.Venue;
import dev.sqlguard.features.text.Prose;
import dev.sqlguard.v1.CheckRequest;
import java.util.List;
import java.util.OptionalLong;

/**
 * A valid request with all of its SQL analysed: what every later analysis starts from.
 *
 * @param request with the operator's word in place of its context's, where there is one
 * @param wording the intent, split into words
 * @param catalog the context's schema, with the tables that earlier steps made
 * @param rowCap the cap that the caller enforces on returned rows
 */
public record Situation(
    CheckRequest request,
    Prose wording,
    Venue venue,
    Dialect dialect,
    SchemaText schema,
    Catalog catalog,
    OptionalLong rowCap,
    Act act,
    List<Past> history) {

  /** An earlier step. */
  public record Past(Act act, String result) {}

  public String intent() {
    return request.getIntent();
  }
}
