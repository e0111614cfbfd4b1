package dev.sqlguard.features.catalog;

import dev.sqlguard.features.text.NamePattern;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What is laid over a catalog without reading its schema again.
 *
 * @param claims a caller's notes, which can only make a column more sensitive
 * @param functions those that the operator vouches for, in lower case
 */
record Overlay(List<Mark> marks, Optional<Notes> claims, Set<String> functions) {
  static final Overlay NONE = new Overlay(List.of(), Optional.empty(), Set.of());

  private static final Comparator<Mark> MOST_SPECIFIC =
      Comparator.comparing((Mark mark) -> mark.column().exact())
          .thenComparing(mark -> mark.column().spelled())
          .thenComparing(mark -> mark.table().exact())
          .thenComparing(mark -> mark.table().spelled())
          .thenComparing(Mark::sensitivity);

  boolean rates() {
    return !marks.isEmpty() || claims.isPresent();
  }

  /**
   * Rates a table again. One that a statement {@code made} may hold copies of anything, so none of
   * its ratings is lowered.
   */
  Table rate(Table table, boolean made) {
    List<Table.Column> columns = new ArrayList<>();
    for (Table.Column old : table.columns()) {
      Rating rating = rate(table.name(), old.name(), old.rating());
      columns.add(
          new Table.Column(
              old.name(), old.comment(), made ? rating.max(old.rating()) : rating, old.textual()));
    }
    // A schema that leaves out a marked column must not hide it from SELECT *.
    of(table.name())
        .filter(mark -> mark.table().exact() && mark.column().exact())
        .map(mark -> mark.column().text())
        .distinct()
        .filter(name -> table.columns().stream().noneMatch(c -> Words.fold(c.name()).equals(name)))
        .map(name -> new Table.Column(name, "", rate(table.name(), name, Rating.NONE)))
        .filter(column -> column.rating().sensitive())
        .forEach(columns::add);
    return table.rated(List.copyOf(columns), table.rest().map(r -> rate(table.name(), "*", r)));
  }

  /** As {@link Catalog#rating}, given what the catalog alone says. */
  Rating rate(String table, String column, Rating own) {
    Rating rating = claims.map(notes -> own.max(claimed(notes, table, column))).orElse(own);
    if (column.equals("*")) {
      return of(table)
          .filter(mark -> !mark.ofAnyTable())
          .map(Mark::rating)
          .reduce(rating, Rating::max);
    }
    String name = Words.fold(column);
    Optional<Mark> mark = mark(table, column);
    if (mark.isPresent()) {
      // A caller who knows of more than the operator is believed.
      return claims
          .map(notes -> mark.get().rating().max(notes.column(table, column)))
          .orElse(mark.get().rating());
    }
    return marks.stream()
        .filter(each -> table.isEmpty() && each.column().equals(new NamePattern(name)))
        .map(each -> each.rating().doubted())
        .reduce(rating, Rating::max);
  }

  Optional<Mark> mark(String table, String column) {
    String name = Words.fold(column);
    return of(table).filter(each -> each.column().matches(name)).max(MOST_SPECIFIC);
  }

  private static Rating claimed(Notes notes, String table, String column) {
    Rating whole = notes.table(table);
    if (column.equals("*")) {
      return whole;
    }
    Rating byName =
        whole.equals(Rating.PERSONAL) ? Names.column(table, Owner.PERSON, column) : Rating.NONE;
    return byName.max(notes.column(table, column));
  }

  private Stream<Mark> of(String table) {
    String name = Words.fold(table);
    return marks.stream().filter(mark -> mark.table().matches(name));
  }
}
