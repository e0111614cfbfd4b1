package dev.sqlguard.features.sql.shape;

import dev.sqlguard.features.text.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The names visible at one place in a statement. Immutable.
 *
 * @param outputs the select list's aliases, by folded name
 */
record Scope(
    @Nullable Scope parent,
    int depth,
    List<Source> sources,
    Map<String, Relation> ctes,
    Map<String, Field> outputs) {
  static final Scope ROOT = new Scope(null, 0, List.of(), Map.of(), Map.of());

  Scope child(List<Source> inner) {
    return new Scope(this, depth + 1, List.copyOf(inner), Map.of(), Map.of());
  }

  Scope withCte(String name, Relation relation) {
    return new Scope(this, depth, List.of(), Map.of(Words.fold(name), relation), Map.of());
  }

  Scope withOutputs(List<Field> fields) {
    Map<String, Field> named = new HashMap<>();
    for (Field field : fields) {
      if (field.aliased()) {
        named.put(Words.fold(field.name()), field);
      }
    }
    return new Scope(parent, depth, sources, ctes, named);
  }

  Optional<Relation> cte(String name) {
    String key = Words.fold(name);
    for (Scope scope = this; scope != null; scope = scope.parent) {
      if (scope.ctes.containsKey(key)) {
        return Optional.of(scope.ctes.get(key));
      }
    }
    return Optional.empty();
  }

  /** The source at this level with that alias. */
  Optional<Source> source(String alias) {
    for (Source source : sources) {
      if (source.alias.equalsIgnoreCase(alias)) {
        return Optional.of(source);
      }
    }
    return Optional.empty();
  }
}
