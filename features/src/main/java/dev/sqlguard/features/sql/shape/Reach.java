package dev.sqlguard.features.sql.shape;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.catalog.Table;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.RowChange.Breadth;
import dev.sqlguard.features.text.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Says how far a write goes: which rows of its table, and which other tables. */
final class Reach {
  private record Step(String table, Operation operation) {}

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

  /** The other tables that change through cascades, triggers and views. */
  static List<String> alsoChanges(
      String table,
      Operation operation,
      List<String> columns,
      Collection<String> beneath,
      Catalog catalog) {
    Set<String> changed = new LinkedHashSet<>(beneath);
    Set<Step> seen = new HashSet<>();
    Deque<Step> pending = new ArrayDeque<>(List.of(new Step(table, operation)));
    beneath.forEach(base -> pending.add(new Step(base, operation)));
    while (!pending.isEmpty()) {
      Step step = pending.poll();
      if (!seen.add(new Step(Words.fold(step.table()), step.operation()))) {
        continue;
      }
      List<Step> next = new ArrayList<>();
      for (Table.Trigger trigger :
          catalog.table(step.table()).map(Table::triggers).orElse(List.of())) {
        if (trigger.events().contains(Words.fold(step.operation().name()))) {
          changed.addAll(trigger.changes());
        }
      }
      boolean rekeys =
          step.operation() == Operation.UPDATE
              && seen.size() == 1
              && columns.stream().anyMatch(c -> new Keys(catalog).own(step.table(), c));
      for (Table child : catalog.children(step.table())) {
        for (Table.ForeignKey key : child.foreignKeys()) {
          boolean follows =
              step.operation() == Operation.DELETE
                  ? key.changesOnDelete()
                  : rekeys && key.changesOnUpdate();
          if (follows && key.parent().equalsIgnoreCase(step.table())) {
            boolean deletes = step.operation() == Operation.DELETE && key.deletesOnDelete();
            next.add(new Step(child.name(), deletes ? Operation.DELETE : Operation.UPDATE));
          }
        }
      }
      next.forEach(child -> changed.add(child.table()));
      pending.addAll(next);
    }
    changed.removeIf(table::equalsIgnoreCase);
    return List.copyOf(changed);
  }
}
