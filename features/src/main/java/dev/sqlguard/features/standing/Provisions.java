package dev.sqlguard.features.standing;

import dev.sqlguard.features.catalog.Mark;
import dev.sqlguard.features.constraint.Reading;
import dev.sqlguard.features.text.Words;
import java.util.Collection;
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
      return !among(role, exceptRoles) && (roles.isEmpty() || role.isEmpty() || among(role, roles));
    }
  }

  /** Whether a request's role is one of these, in any letter case and however accents are typed. */
  static boolean among(String role, Collection<String> roles) {
    return roles.stream().map(Words::fold).anyMatch(Words.fold(role)::equals);
  }
}
