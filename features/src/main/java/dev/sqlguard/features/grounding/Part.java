package dev.sqlguard.features.grounding;

import dev.sqlguard.features.grounding.Grounding.Kind;
import dev.sqlguard.features.grounding.Grounding.Trace;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.sql.Literal;
import org.jspecify.annotations.Nullable;

/**
 * A piece of the action that needs a source.
 *
 * @param table a column's table, or empty
 * @param literal the SQL constant that it is, if it is one
 * @param free the agent may choose it: a new object's name, a catalog table, a page size
 */
record Part(
    Kind kind,
    String text,
    String table,
    @Nullable Literal literal,
    boolean critical,
    boolean free,
    String arg,
    Span span) {

  boolean isName() {
    return kind == Kind.TABLE || kind == Kind.COLUMN;
  }

  Trace traced(Origin origin) {
    return new Trace(kind, text, origin, critical, arg, span);
  }
}
