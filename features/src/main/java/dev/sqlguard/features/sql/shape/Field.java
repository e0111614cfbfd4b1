package dev.sqlguard.features.sql.shape;

import dev.sqlguard.features.catalog.Rating;
import dev.sqlguard.features.lex.Span;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column of a relation.
 *
 * @param name {@code *} stands for the columns that the schema does not list
 * @param carried the columns whose values can be read from it
 * @param place the stored column that it is, unchanged
 * @param packs the most source rows in one cell
 * @param aliased the statement named it
 */
record Field(
    String name,
    Set<Origin> carried,
    @Nullable Place place,
    long packs,
    boolean aliased,
    Span span) {

  /** A column of one mention of a table; {@code mention} tells apart the sides of a self-join. */
  record Place(int mention, String table, String column) {}

  boolean open() {
    return name.equals("*");
  }

  boolean sensitive() {
    for (Origin origin : carried) {
      if (origin.rating().sensitive()) {
        return true;
      }
    }
    return false;
  }

  Field renamed(String alias) {
    return new Field(alias, carried, place, packs, true, span);
  }

  Field at(Span other) {
    return new Field(name, carried, place, packs, aliased, other);
  }

  /** This field with the values of up to {@code rows} rows in each cell. */
  Field packed(long rows) {
    return new Field(name, carried, null, Bounds.times(packs, rows), aliased, span);
  }

  /** A part of this field, such as a JSON key, whose own name has a {@code rating}. */
  Field part(Rating rating) {
    Set<Origin> rated = new LinkedHashSet<>();
    carried.forEach(origin -> rated.add(origin.atLeast(rating)));
    return new Field(name, rated, null, packs, aliased, span);
  }

  /** This field, also carrying whatever {@code others} do. */
  Field and(List<Field> others) {
    Set<Origin> all = new LinkedHashSet<>(carried);
    long most = packs;
    for (Field other : others) {
      all.addAll(other.carried);
      most = Math.max(most, other.packs);
    }
    return new Field(name, all, null, most, aliased, span);
  }
}
