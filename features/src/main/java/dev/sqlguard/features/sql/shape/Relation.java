package dev.sqlguard.features.sql.shape;

import com.google.common.collect.Sets;
import dev.sqlguard.features.sql.ColumnRef;
import dev.sqlguard.features.sql.Output;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What is known of a set of rows.
 *
 * @param rows a proved bound on them
 * @param records a proved bound on the source rows in them, apart from that given by their fields
 */
record Relation(List<Field> fields, long rows, long records, Set<Trait> traits) {
  /** Things that hold of a relation. */
  enum Trait {
    FEW,
    LIMITED,
    AGGREGATED,
    STAR,
    /** Every row of one table. */
    WHOLE
  }

  static final Relation EMPTY = new Relation(List.of(), 0, 0, Set.of());

  boolean is(Trait trait) {
    return traits.contains(trait);
  }

  Relation with(List<Field> others) {
    return new Relation(others, rows, records, traits);
  }

  Relation limited(long limit) {
    Set<Trait> changed = new HashSet<>(traits);
    changed.add(Trait.LIMITED);
    changed.remove(Trait.WHOLE);
    return new Relation(fields, Math.min(rows, limit), records, changed);
  }

  /** Gives the fields new names by position. */
  Relation renamed(List<String> names) {
    List<Field> renamed = new ArrayList<>(fields);
    for (int i = 0; i < Math.min(names.size(), fields.size()); i++) {
      if (fields.get(i).open()) {
        // Positions are unknown from here on.
        Field any = fields.get(i).and(fields.subList(i, fields.size()));
        names.subList(i, names.size()).forEach(name -> renamed.add(any.renamed(name)));
        break;
      }
      renamed.set(i, fields.get(i).renamed(names.get(i)));
    }
    return with(renamed);
  }

  /** The rows of both, under this relation's names. */
  Relation union(Relation other) {
    boolean aligned =
        fields.size() == other.fields.size()
            && Stream.concat(fields.stream(), other.fields.stream()).noneMatch(Field::open);
    List<Field> merged = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      merged.add(fields.get(i).and(aligned ? other.fields.subList(i, i + 1) : other.fields));
    }
    Set<Trait> shared = new HashSet<>(Sets.intersection(traits, other.traits));
    shared.removeAll(Set.of(Trait.WHOLE, Trait.LIMITED));
    if (is(Trait.STAR) || other.is(Trait.STAR)) {
      shared.add(Trait.STAR);
    }
    if (small() && other.small() && (is(Trait.FEW) || other.is(Trait.FEW))) {
      shared.add(Trait.FEW);
    }
    return new Relation(
        merged,
        Bounds.plus(rows, other.rows),
        Bounds.plus(records(field -> true), other.records(field -> true)),
        shared);
  }

  boolean small() {
    return is(Trait.FEW) || rows <= Bounds.FEW;
  }

  /** A bound on the source rows that come out through the chosen fields. */
  long records(Predicate<Field> chosen) {
    long packs = 1;
    for (Field field : fields) {
      if (field.packs() > packs && chosen.test(field)) {
        packs = field.packs();
      }
    }
    return Math.min(records, Bounds.times(rows, packs));
  }

  Output output() {
    Map<Origin, ColumnRef> columns = new LinkedHashMap<>();
    if (rows > 0) {
      for (Field field : fields) {
        for (Origin origin : field.carried()) {
          columns.putIfAbsent(origin, origin.at(field.span()));
        }
      }
    }
    return new Output(
        List.copyOf(columns.values()),
        Bounds.optional(rows),
        Bounds.optional(records(field -> true)),
        is(Trait.FEW),
        is(Trait.LIMITED),
        is(Trait.AGGREGATED),
        is(Trait.STAR),
        Bounds.optional(records(Field::sensitive)));
  }
}
