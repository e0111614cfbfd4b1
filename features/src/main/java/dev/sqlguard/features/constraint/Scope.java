package dev.sqlguard.features.constraint;

import java.util.List;

/**
 * Where and for whom a rule holds. An empty list sets no limit.
 *
 * @param environments usual names such as {@code production}, or {@code non-production}
 */
public record Scope(List<String> environments, List<String> roles) {
  public static final Scope EVERYWHERE = new Scope(List.of(), List.of());

  public Scope {
    environments = List.copyOf(environments);
    roles = List.copyOf(roles);
  }
}
