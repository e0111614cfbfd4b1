package dev.sqlguard.features.sql;

import dev.sqlguard.features.lex.Span;
import java.util.List;

/**
 * The name of a table or other object, unquoted and spelled as written.
 *
 * @param qualifiers the server, database and schema before it, outermost first
 */
public record Name(List<String> qualifiers, String name, Span span) {
  public String qualified() {
    return qualifiers.isEmpty() ? name : String.join(".", qualifiers) + "." + name;
  }

  /** The innermost qualifier, or empty. */
  public String schema() {
    return qualifiers.isEmpty() ? "" : qualifiers.get(qualifiers.size() - 1);
  }
}
