package dev.sqlguard.features.standing;

import com.google.common.base.Ascii;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.text.NamePattern;
import java.util.List;
import java.util.Set;

/**
 * A named exception: these roles may make these changes to these tables without approval.
 *
 * @param waives the names of the standing constraints that it sets aside
 */
public record Allowance(
    String name,
    Set<String> roles,
    Set<Database> databases,
    Set<Operation> operations,
    List<Tables> tables,
    Set<String> waives) {
  /**
   * Some tables, as the operator spelled them.
   *
   * @param schema empty for tables that are named without one
   */
  public record Tables(String schema, String name) {
    /** A quoted name is another name in another letter case. */
    boolean match(String otherSchema, String otherName, boolean quoted) {
      return quoted
          ? schema.equals(otherSchema) && new NamePattern(name).matches(otherName)
          : Ascii.equalsIgnoreCase(schema, otherSchema)
              && new NamePattern(Ascii.toLowerCase(name)).matches(Ascii.toLowerCase(otherName));
    }
  }
}
