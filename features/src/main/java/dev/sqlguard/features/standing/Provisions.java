package dev.sqlguard.features.standing;

import dev.sqlguard.features.catalog.Mark;
import dev.sqlguard.features.constraint.Reading;
import java.util.List;
import java.util.Set;

/**
 * What holds on one database, or on all.
 *
 * @param functions the functions that only read, in lower case and qualified as they are called
 */
public record Provisions(List<Constraint> constraints, List<Mark> marks, Set<String> functions) {
  public static final Provisions NONE = new Provisions(List.of(), List.of(), Set.of());

  /**
   * A compiled constraint.
   *
   * @param name what an exception calls it by, or empty
   * @param typed it was given as a rule, so the model is not asked what it means
   * @param roles those that it binds; all when empty, and any request that gives no role
   */
  public record Constraint(
      String name, Reading reading, boolean typed, List<String> roles, List<String> exceptRoles) {
    public static Constraint plain(String name, Reading reading) {
      return new Constraint(name, reading, false, List.of(), List.of());
    }

    public boolean binds(String role) {
      return exceptRoles.stream().noneMatch(role::equalsIgnoreCase)
          && (roles.isEmpty() || role.isEmpty() || roles.stream().anyMatch(role::equalsIgnoreCase));
    }
  }
}
