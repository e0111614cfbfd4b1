package dev.sqlguard.features.request;

import java.util.List;
import java.util.Map;

/** Bind values by position or by name, without a leading {@code :}, {@code @} or {@code $}. */
public record Binds(List<Bind> positional, Map<String, Bind> named) {
  public static final Binds NONE = new Binds(List.of(), Map.of());

  /** A bound value: one item, or several for an array. NULL has none. */
  public record Bind(List<String> items, boolean numeric) {}
}
