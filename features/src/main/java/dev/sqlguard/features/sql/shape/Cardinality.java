package dev.sqlguard.features.sql.shape;

import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.text.Words;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Bounds the rows of a join.
 *
 * <p>A source is <i>settled</i> once few of its rows can go with each combination of rows of the
 * sources settled before it: because every column of one of its keys is tied to constants or to
 * those sources, or because it is small itself. The product of those numbers bounds the join when
 * all are settled. The same spreading, on names rather than declared keys, guesses what is few.
 */
final class Cardinality {
  /** These engines record keys and do not enforce them. */
  private static final Set<Dialect> UNENFORCED = Set.of(Dialect.SNOWFLAKE, Dialect.BIGQUERY);

  private final From from;
  private final Walk walk;
  private final Pins pins;
  private final Map<Source, Long> settled = new HashMap<>();
  private final Set<Source> few = new HashSet<>();
  private boolean anyFew;

  Cardinality(From from, Walk walk) {
    this.from = from;
    this.walk = walk;
    pins = new Pins(from, walk);
    settle();
    guess();
  }

  long rows() {
    return settled.size() < from.sources.size()
        ? Bounds.NONE
        : settled.values().stream().reduce(1L, Bounds::times);
  }

  /** A bound on the distinct rows of one source that take part. */
  long rows(Source source) {
    if (!settled.containsKey(source) || source.lateral) {
      return rows();
    }
    long product = 1;
    for (Map.Entry<Source, Long> entry : settled.entrySet()) {
      // An outer join may add a row of nulls.
      product =
          Bounds.times(
              product,
              Bounds.plus(entry.getValue(), from.optional.contains(entry.getKey()) ? 1 : 0));
    }
    return Math.min(product, rows());
  }

  /** Whether few rows of each of {@code sources} take part; of any source, if none is given. */
  boolean few(List<Expr.Ref> refs) {
    return refs.isEmpty()
        ? anyFew && joinedToFew()
        : refs.stream()
            .allMatch(
                ref ->
                    ref.source() == null ? anyFew : few.contains(ref.source()) || !from.owns(ref));
  }

  /** Whether the statement lists the rows of a source by their key, directly or through a join. */
  boolean listed(Source source) {
    Set<Source> listed = new HashSet<>();
    for (Source candidate : from.sources) {
      boolean single =
          pins.pins.values().stream()
              .anyMatch(
                  pin -> pin.listed() && candidate.equals(pin.ref().source()) && own(pin.ref()));
      boolean composite =
          keys(candidate).stream()
              .anyMatch(
                  key ->
                      key.stream()
                          .allMatch(
                              column ->
                                  pin(candidate, column).filter(Pins.Pin::listed).isPresent()));
      if (single
          || composite
          || (candidate.table == null
              && candidate.relation.fields().stream().allMatch(f -> f.carried().isEmpty())
              && candidate.relation.rows() < Bounds.NONE)) {
        listed.add(candidate);
      }
    }
    spread(listed, link -> own(link.to()), pins.links);
    return listed.contains(source);
  }

  /** A cross join with a whole table is not few, however narrow its other side. */
  private boolean joinedToFew() {
    Set<Source> reached = new HashSet<>(few);
    spread(reached, link -> true, pins.joins);
    return from.joinedByName
        || pins.joins.stream().anyMatch(link -> link.to().source() == null)
        || from.sources.stream()
            .allMatch(
                source -> source.lateral || reached.contains(source) || source.relation.small());
  }

  private void settle() {
    while (settled.size() < from.sources.size()) {
      walk.spend((long) from.sources.size() * (1 + pins.links.size() / 8));
      Source best = null;
      long least = Bounds.NONE;
      // A lateral source's bound holds for each row before it, so it cannot settle those.
      boolean othersDone = from.sources.stream().allMatch(s -> s.lateral || settled.containsKey(s));
      for (Source source : from.sources) {
        long rows =
            settled.containsKey(source) || (source.lateral && !othersDone)
                ? Bounds.NONE
                : matches(source);
        if (rows < least) {
          best = source;
          least = rows;
        }
        if (source.lateral && othersDone && !settled.containsKey(source)) {
          break;
        }
      }
      if (best == null) {
        return;
      }
      settled.put(
          best,
          from.loose && from.sources.size() > 1
              ? Bounds.plus(least, 1)
              : from.optional.contains(best) ? Math.max(1, least) : least);
    }
  }

  private long matches(Source source) {
    long least = source.relation.rows();
    if (UNENFORCED.contains(walk.dialect)) {
      return least;
    }
    for (List<String> key : keys(source)) {
      long product = 1;
      for (String column : key) {
        boolean linked =
            pins.links.stream()
                .anyMatch(
                    link ->
                        link.exact()
                            && settled.containsKey(link.from().source())
                            && Pins.Slot.of(link.to())
                                .equals(new Pins.Slot(source, Words.fold(column))));
        long values = linked ? 1 : pin(source, column).map(Pins.Pin::proved).orElse(Bounds.NONE);
        product = Bounds.times(product, values);
      }
      least = Math.min(least, product);
    }
    return least;
  }

  private List<List<String>> keys(Source source) {
    boolean renamed = source.relation.fields().stream().anyMatch(Field::aliased);
    return renamed ? List.of() : walk.keys.declared(source.tableName());
  }

  private Optional<Pins.Pin> pin(Source source, String column) {
    return Optional.ofNullable(pins.pins.get(new Pins.Slot(source, Words.fold(column))));
  }

  private void guess() {
    for (Source source : from.sources) {
      if (source.relation.is(Relation.Trait.FEW)
          || (settled.containsKey(source)
              && rows(source) <= Bounds.FEW
              && !source.relation.is(Relation.Trait.AGGREGATED))) {
        few.add(source);
        anyFew |= source.table != null || source.relation.is(Relation.Trait.FEW);
      }
    }
    for (Pins.Pin pin : pins.pins.values()) {
      Source source = pin.ref().source();
      if (pins.picksFew(pin)
          && (source == null
              || !from.optional.contains(source)
              || from.conditions.stream()
                  .noneMatch(c -> source.equals(c.only()) && c.test().has(pin.ref()::equals)))) {
        anyFew = true;
        few.addAll(source == null ? from.sources : List.of(source));
      }
    }
    spread(few, link -> picksFew(link.to()) || extendsRow(link), pins.joins);
  }

  private void spread(Set<Source> reached, Predicate<Pins.Link> follows, List<Pins.Link> links) {
    for (boolean grew = !reached.isEmpty(); grew; ) {
      walk.spend(links.size());
      grew = false;
      for (Pins.Link link : links) {
        Source to = link.to().source();
        if (to != null
            && reached.contains(link.from().source())
            && !reached.contains(to)
            && follows.test(link)) {
          grew = reached.add(to);
        }
      }
    }
  }

  /** Whether a link goes to a table whose rows share the unconventional key of the first. */
  private boolean extendsRow(Pins.Link link) {
    String column = link.to().field().name();
    return column.equalsIgnoreCase(link.from().field().name())
        && walk.keys.first(link.to().field().place())
        && walk.keys.first(link.from().field().place())
        && !Keys.idLike(column);
  }

  private boolean own(Expr.Ref ref) {
    Field.Place place = ref.field().place();
    return place != null && walk.keys.own(place.table(), place.column());
  }

  private boolean picksFew(Expr.Ref ref) {
    return pins.picksFew(new Pins.Pin(ref, 1, 1, false));
  }
}
