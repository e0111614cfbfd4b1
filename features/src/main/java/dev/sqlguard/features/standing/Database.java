package dev.sqlguard.features.standing;

import dev.sqlguard.features.catalog.SchemaText;
import dev.sqlguard.features.environment.EnvironmentNames;
import dev.sqlguard.features.lex.Dialect;
import java.util.List;
import java.util.Optional;

/**
 * A database that the operator lists.
 *
 * @param environment a label that {@link EnvironmentNames#ofLabel} can read
 * @param dialect empty leaves it to each request, as does an empty {@code schema}
 */
public record Database(
    String name,
    List<String> aliases,
    String environment,
    Optional<Dialect> dialect,
    Optional<SchemaText> schema,
    String notes,
    Provisions provisions) {
  /** The usual word for its environment. */
  public String tier() {
    return EnvironmentNames.ofLabel(environment).orElse(EnvironmentNames.PRODUCTION);
  }

  public boolean production() {
    return tier().equals(EnvironmentNames.PRODUCTION);
  }

  // Names are unique in a policy, and comparing all the rules would be slow.
  @Override
  public boolean equals(Object other) {
    return other instanceof Database database && name.equals(database.name);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }
}
