package dev.sqlguard.features.sql.shape;

import dev.sqlguard.features.sql.RowChange.Breadth;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Says how far a write goes: which rows of its table. */
final class Reach {

  private Reach() {}

  static Breadth breadth(Source target, From from, Cardinality cardinality, Walk walk) {
    Truth truth = new Truth(from, walk);
    List<Expr> tests = new ArrayList<>(from.where());
    from.conditions.stream()
        .filter(c -> c.only() == null || target.equals(c.only()))
        .forEach(c -> tests.add(c.test()));
    if (tests.stream().anyMatch(Truth::isFalse)) {
      return Breadth.BY_CONDITION;
    }
    tests.removeIf(truth::holds);
    boolean onlyJoins = tests.stream().allMatch(test -> findsPartner(test, target, walk));
    if (!onlyJoins) {
      // A test of an outer-joined table reaches the target through that join.
      from.conditions.forEach(condition -> tests.add(condition.test()));
      tests.removeIf(truth::holds);
    }
    Predicate<Expr.Ref> ofTarget = ref -> ref.source() == null || target.equals(ref.source());
    boolean natural = from.joinedByName && from.conditions.isEmpty();
    if (!natural && (onlyJoins || tests.stream().noneMatch(test -> Truth.uses(test, ofTarget)))) {
      boolean filtered = target.table == null || !target.relation.is(Relation.Trait.WHOLE);
      return filtered
          ? Breadth.BY_CONDITION
          : from.where().isEmpty() ? Breadth.NO_FILTER : Breadth.ALWAYS_TRUE;
    }
    return cardinality.listed(target) ? Breadth.BY_KEY : Breadth.BY_CONDITION;
  }

  /**
   * Whether a test joins each row of the target to itself or to its parent, which all rows have.
   */
  private static boolean findsPartner(Expr condition, Source target, Walk walk) {
    if (!(condition instanceof Expr.Test test
        && test.operator().equals("=")
        && test.left() instanceof Expr.Ref a
        && test.right().get(0) instanceof Expr.Ref b)) {
      return false;
    }
    Expr.Ref mine = target.equals(a.source()) ? a : b;
    Expr.Ref other = target.equals(a.source()) ? b : a;
    Field.Place here = mine.field().place();
    Field.Place there = other.field().place();
    Source partner = other.source();
    if (here == null
        || there == null
        || partner == null
        || !target.equals(mine.source())
        || target.equals(partner)
        || !partner.relation.is(Relation.Trait.WHOLE)) {
      return false;
    }
    return Truth.sameColumn(here, there)
        || (walk.keys.refers(here.table(), here.column(), there.table())
            && walk.keys.own(there.table(), there.column()));
  }
}
