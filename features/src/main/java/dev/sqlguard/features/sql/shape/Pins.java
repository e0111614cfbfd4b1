package dev.sqlguard.features.sql.shape;

import com.google.common.math.LongMath;
import com.google.common.primitives.Longs;
import dev.sqlguard.features.catalog.Table;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.sql.Literal;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the columns that conditions tie to a countable set of values, or to other columns. */
final class Pins {
  /** A column of a source, by folded name. A null source stands for any that may have it. */
  record Slot(@Nullable Source source, String column) {
    static Slot of(Expr.Ref ref) {
      return new Slot(ref.source(), Words.fold(ref.field().name()));
    }
  }

  /**
   * What a column is tied to.
   *
   * @param proved the most distinct stored values that can match
   * @param likely the same on a plain reading, which trusts casts and unbound placeholders
   * @param listed the values are written out or bound, not selected
   */
  record Pin(Expr.Ref ref, long proved, long likely, boolean listed) {
    Pin both(Pin other) {
      return new Pin(
          ref,
          Math.min(proved, other.proved),
          Math.min(likely, other.likely),
          listed || other.listed);
    }

    Pin either(Pin other) {
      return new Pin(
          ref,
          Bounds.plus(proved, other.proved),
          Bounds.plus(likely, other.likely),
          listed && other.listed);
    }
  }

  /** In every row, {@code to} equals {@code from}; {@code exact} if no conversion blurs that. */
  record Link(Expr.Ref from, Expr.Ref to, boolean exact) {}

  private static final Set<Dialect> STRICTLY_TYPED = Set.of(Dialect.POSTGRESQL, Dialect.BIGQUERY);
  private static final int NAME_LETTERS = 4;

  final Map<Slot, Pin> pins = new HashMap<>();
  final List<Link> links = new ArrayList<>();

  /** The links of all ON clauses, in both directions, for guesses rather than proofs. */
  final List<Link> joins = new ArrayList<>();

  private final From from;
  private final Walk walk;

  Pins(From from, Walk walk) {
    this.from = from;
    this.walk = walk;
    for (From.Condition condition : from.reliable()) {
      Predicate<Expr.Ref> restricted =
          ref -> condition.only() == null || condition.only().equals(ref.source());
      of(condition.test())
          .forEach(
              (slot, pin) -> {
                if (restricted.test(pin.ref())) {
                  pins.merge(slot, pin, Pin::both);
                }
              });
      links(condition.test()).stream()
          .filter(link -> restricted.test(link.to()))
          .forEach(links::add);
    }
    joins.addAll(links);
    from.conditions.forEach(condition -> joins.addAll(links(condition.test())));
  }

  private List<Link> links(Expr condition) {
    if (condition instanceof Expr.Test test
        && test.operator().equals("=")
        && test.left() instanceof Expr.Ref a
        && test.right().get(0) instanceof Expr.Ref b
        && from.owns(a)
        && from.owns(b)
        && !Objects.equals(a.source(), b.source())) {
      return List.of(new Link(a, b, exact(b, a)), new Link(b, a, exact(a, b)));
    }
    return List.of();
  }

  private Map<Slot, Pin> of(Expr condition) {
    Map<Slot, Pin> found = new HashMap<>();
    if (condition instanceof Expr.And and) {
      and.parts()
          .forEach(part -> of(part).forEach((slot, pin) -> found.merge(slot, pin, Pin::both)));
    } else if (condition instanceof Expr.Or or) {
      found.putAll(of(or.parts().get(0)));
      for (Expr part : or.parts().subList(1, or.parts().size())) {
        Map<Slot, Pin> branch = of(part);
        Optional<Pin> mine = handle(found);
        Optional<Pin> theirs = handle(branch);
        found.keySet().retainAll(branch.keySet());
        found.replaceAll((slot, pin) -> pin.either(branch.getOrDefault(slot, pin)));
        // email = 'a' OR phone = 'b' proves nothing, and still picks out a few people.
        if (found.isEmpty()
            && mine.isPresent()
            && theirs.isPresent()
            && Objects.equals(mine.get().ref().source(), theirs.get().ref().source())) {
          found.put(
              Slot.of(mine.get().ref()),
              new Pin(
                  mine.get().ref(), Bounds.NONE, mine.get().either(theirs.get()).likely(), false));
        }
      }
    } else if (condition instanceof Expr.Test whole) {
      for (Expr.Test test : Logic.columnwise(whole)) {
        pin(test).ifPresent(pin -> found.put(Slot.of(pin.ref()), pin));
        if (test.operator().equals("=")
            && test.right().get(0) instanceof Expr.Ref inner
            && test.left() instanceof Expr.Ref outer
            && !from.owns(outer)) {
          pin(new Expr.Test("=", inner, List.of(outer)))
              .ifPresent(pin -> found.put(Slot.of(inner), pin));
        }
      }
    }
    return found;
  }

  private Optional<Pin> handle(Map<Slot, Pin> among) {
    return among.values().stream().filter(this::picksFew).findFirst();
  }

  boolean picksFew(Pin pin) {
    Field.Place place = pin.ref().field().place();
    return pin.likely() <= Bounds.FEW
        && walk.keys.picksFew(
            place == null ? "" : place.table(),
            place == null ? pin.ref().field().name() : place.column());
  }

  private Optional<Pin> pin(Expr.Test test) {
    Optional<Expr.Ref> subject = Logic.subject(test.left()).filter(from::owns);
    if (subject.isEmpty()) {
      return Optional.empty();
    }
    Expr.Ref ref = subject.get();
    if (!test.equality()) {
      long likely = roughly(test, ref);
      return likely == Bounds.NONE
          ? Optional.empty()
          : Optional.of(new Pin(ref, Bounds.NONE, likely, false));
    }
    Pin total = new Pin(ref, test.left() instanceof Expr.Ref ? 0 : Bounds.NONE, 0, true);
    for (Expr item : test.right()) {
      total = total.either(item(ref, item, test.operator().equals("in")));
    }
    return total.likely() == Bounds.NONE ? Optional.empty() : Optional.of(total);
  }

  private Pin item(Expr.Ref ref, Expr item, boolean list) {
    if (Logic.unwrapped(item) instanceof Expr.Const constant) {
      List<Value> values = constant.values();
      // A driver may expand an unbound placeholder in a list to any number of values.
      boolean unknown =
          values.stream().anyMatch(v -> v.type() == Literal.Type.UNBOUND)
              && (list || convertsText(ref));
      boolean numeric =
          values.stream()
              .anyMatch(v -> v.type() != Literal.Type.STRING && v.type() != Literal.Type.UNBOUND);
      if (numeric
          && convertsText(ref)
          && values.stream().anyMatch(v -> Objects.equals(v.number(), 0.0))) {
        return new Pin(ref, Bounds.NONE, Bounds.NONE, false);
      }
      boolean converted = convertsText(ref) && (numeric || !(item instanceof Expr.Const));
      return new Pin(ref, unknown || converted ? Bounds.NONE : values.size(), values.size(), true);
    } else if (item instanceof Expr.Ref outer && !from.owns(outer)) {
      return new Pin(ref, exact(ref, outer) ? 1 : Bounds.NONE, 1, false);
    } else if (item instanceof Expr.Sub sub && sub.outer().stream().noneMatch(from::owns)) {
      long rows = list || sub.form() == Expr.Sub.Form.ARRAY ? sub.relation().rows() : 1;
      long likely = sub.relation().is(Relation.Trait.FEW) ? Math.min(rows, Bounds.FEW) : rows;
      return new Pin(ref, sub.varies() || convertsText(ref) ? Bounds.NONE : rows, likely, false);
    }
    return new Pin(ref, Bounds.NONE, Bounds.NONE, false);
  }

  /** A short range of ids, or a pattern that spells out a name. */
  private static long roughly(Expr.Test test, Expr.Ref ref) {
    List<Value> values =
        test.right().stream()
            .map(Logic::unwrapped)
            .flatMap(
                item ->
                    item instanceof Expr.Const constant
                        ? constant.values().stream()
                        : Stream.empty())
            .toList();
    if (test.operator().equals("between") && values.size() == 2) {
      Long low = Longs.tryParse(values.get(0).text());
      Long high = Longs.tryParse(values.get(1).text());
      return low == null || high == null
          ? Bounds.NONE
          : Math.max(0, Bounds.plus(LongMath.saturatedSubtract(high, low), 1));
    }
    if (test.operator().equals("like") && values.size() == 1 && Keys.handle(ref.field().name())) {
      String pattern = values.get(0).text();
      boolean domain = pattern.startsWith("%") && (pattern.contains("@") || pattern.contains("."));
      return !domain && pattern.chars().filter(Character::isLetter).count() >= NAME_LETTERS
          ? 1
          : Bounds.NONE;
    }
    return Bounds.NONE;
  }

  private boolean exact(Expr.Ref key, Expr.Ref other) {
    return !convertsText(key) || textual(other);
  }

  /** MySQL compares text with a number as numbers, so {@code code = 0} matches every code. */
  private boolean convertsText(Expr.Ref ref) {
    return !STRICTLY_TYPED.contains(walk.dialect) && textual(ref);
  }

  private boolean textual(Expr.Ref ref) {
    Field.Place place = ref.field().place();
    return place != null
        && walk.catalog
            .column(place.table(), place.column())
            .filter(Table.Column::textual)
            .isPresent();
  }
}
