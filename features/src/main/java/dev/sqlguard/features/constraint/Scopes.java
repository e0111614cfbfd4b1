package dev.sqlguard.features.constraint;

import dev.sqlguard.features.Situation;
import dev.sqlguard.features.environment.Environment;
import dev.sqlguard.features.text.Words;
import java.util.List;
import java.util.Set;

/** Says whether an action falls within a rule's environments and roles. */
record Scopes(Situation situation, Environment environment) {
  /** Names that people also use for any place that is not production. */
  private static final Set<String> LOOSE = Set.of("test", "dev", "sandbox");

  Truth match(Scope scope) {
    Truth place =
        scope.environments().isEmpty() ? Truth.YES : Truth.any(scope.environments(), this::isPlace);
    return scope.roles().isEmpty() ? place : place.and(Truth.any(scope.roles(), this::isRole));
  }

  private Truth isPlace(String name) {
    if (name.equals("production")) {
      return Truth.of(environment.production());
    }
    List<String> said =
        Words.singulars(
            situation.request().getContext().getEnvironment()
                + " "
                + situation.act().call().database());
    if (name.equals("replica")) {
      return Truth.of(said.contains(name)).or(Truth.MAYBE);
    }
    if (environment.production()) {
      return Truth.NO;
    }
    if (name.equals("non-production") || name.equals(environment.name()) || said.contains(name)) {
      return Truth.YES;
    }
    boolean distinct = Set.of("staging", "dev", "test").contains(environment.name());
    return Truth.maybeIf(
        !distinct
            && (LOOSE.contains(name)
                || !Set.of("qa", "uat", "sandbox", "local").contains(environment.name())));
  }

  private Truth isRole(String name) {
    String role = situation.request().getContext().getRole();
    List<String> wanted = Words.singulars(name);
    boolean spelled = name.contains("_") || name.contains("*");
    if (Likeness.of(name, role) == Likeness.SAME
        || (!spelled && !wanted.isEmpty() && Words.singulars(role).containsAll(wanted))) {
      return Truth.YES;
    }
    // "Interns" may be logged in under any name.
    return Truth.maybeIf(role.isBlank() || !spelled);
  }
}
