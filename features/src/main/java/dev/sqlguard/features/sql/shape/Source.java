package dev.sqlguard.features.sql.shape;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.text.Words;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One item of a FROM clause. Two mentions of a table are two sources. */
final class Source {
  final String alias;
  final Relation relation;

  /** The table or view named, unless this is a subquery, a function or a CTE. */
  final @Nullable Name table;

  /** Its rows depend on those of the sources before it. */
  final boolean lateral;

  private final Map<String, Field> byName = new HashMap<>();
  private final @Nullable Field open;

  Source(String alias, Relation relation, @Nullable Name table, boolean lateral) {
    this.alias = alias;
    this.relation = relation;
    this.table = table;
    this.lateral = lateral;
    for (Field field : relation.fields()) {
      byName.merge(Words.fold(field.name()), field, (first, next) -> first.and(List.of(next)));
    }
    open = byName.remove("*");
  }

  String tableName() {
    return table == null ? "" : table.name();
  }

  /** Whether it may have columns besides those known. */
  boolean isOpen() {
    return open != null;
  }

  Optional<Field> field(String name) {
    return Optional.ofNullable(byName.get(Words.fold(name)));
  }

  /** A column that is not known to exist, as a partial or stale schema would leave it out. */
  Field assume(String name, Span span, Catalog catalog) {
    Set<Origin> carried = new LinkedHashSet<>();
    Field.Place place = open == null ? null : open.place();
    if (open != null) {
      for (Origin origin : open.carried()) {
        boolean star = origin.column().equals("*");
        carried.add(
            star
                ? new Origin(origin.table(), name, catalog.rating(origin.table(), name))
                : origin.atLeast(catalog.rating("", name)));
      }
    } else if (table != null) {
      carried.add(new Origin(table.name(), name, catalog.rating(table.name(), name)));
      place =
          relation.fields().stream()
              .map(Field::place)
              .filter(Objects::nonNull)
              .findFirst()
              .orElse(null);
    } else {
      // An engine's own name for an unnamed column, such as column1.
      relation.fields().forEach(field -> carried.addAll(field.carried()));
    }
    return new Field(
        name,
        carried,
        place == null ? null : new Field.Place(place.mention(), place.table(), name),
        open == null ? 1 : open.packs(),
        false,
        span);
  }
}
