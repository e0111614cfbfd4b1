package dev.sqlguard.features.sql.code;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.catalog.Definition;
import dev.sqlguard.features.catalog.Table;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Indirect;
import dev.sqlguard.features.sql.Indirect.Via;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.text.Words;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Follows changes of rows through views, triggers and cascades, to any depth. */
final class Ripples {
  /** A trigger that only takes a lock, draws a number or notifies changes no stored data. */
  private static final Set<Operation> SLIGHT =
      Set.of(
          Operation.LOCK,
          Operation.SIDE_EFFECT,
          Operation.SETTING,
          Operation.TRANSACTION,
          Operation.USE);

  final Set<Effect> unknowns = new LinkedHashSet<>();

  private final Dialect dialect;
  private final Catalog catalog;
  private final Deadline deadline;
  private final Set<Indirect> found = new LinkedHashSet<>();
  private final Set<Indirect> seen = new HashSet<>();
  private final Deque<Indirect> pending = new ArrayDeque<>();

  Ripples(Dialect dialect, Catalog catalog, Deadline deadline) {
    this.dialect = dialect;
    this.catalog = catalog;
    this.deadline = deadline;
  }

  static boolean changesRows(Operation operation) {
    return switch (operation) {
      case INSERT, UPDATE, DELETE, TRUNCATE -> true;
      default -> false;
    };
  }

  static Effect unknown(String keyword, String why, Span span) {
    return new Effect(
        Operation.UNKNOWN, Effect.ObjectKind.OTHER, Optional.empty(), keyword, why, span);
  }

  /** Follows a change that the statement spells out; {@code beneath} is what a view passes on. */
  void direct(
      Operation operation,
      Name table,
      List<String> columns,
      Map<String, List<String>> beneath,
      boolean cascades) {
    Indirect step =
        new Indirect(operation, table.name(), columns, Via.VIEW, table.name(), true, table.span());
    follow(step, table.schema(), beneath, cascades);
    drain();
  }

  /** REPLACE deletes the old row, if there is one. */
  void replaced(Name table) {
    pending.add(
        new Indirect(
            Operation.DELETE,
            table.name(),
            List.of(),
            Via.VIEW,
            table.name(),
            false,
            table.span()));
    drain();
  }

  void indirect(Indirect change) {
    add(change);
    drain();
  }

  List<Indirect> changes() {
    return List.copyOf(found);
  }

  private void add(Indirect change) {
    found.add(change);
    if (seen.add(change)) {
      pending.add(change);
    }
  }

  private void drain() {
    while (!pending.isEmpty()) {
      deadline.check();
      follow(pending.poll(), "", Map.of(), true);
    }
  }

  private void follow(
      Indirect step, String schema, Map<String, List<String>> beneath, boolean cascades) {
    boolean replaced = false;
    for (Table.Trigger trigger :
        catalog.table(step.table()).map(Table::triggers).orElse(List.of())) {
      if (fires(trigger, step)) {
        Trace trace = new Trace(dialect, catalog, deadline).ofTrigger(step.table(), trigger.body());
        // A rule with a condition replaces the statement for some rows only.
        replaced |= trigger.instead() && !trigger.body().startsWith("IF ");
        triggered(step, trace);
      }
    }
    for (String heir : catalog.heirs(step.table())) {
      // A partition's rows are its parent's, so only what they set off is news.
      Indirect part = next(step, step.operation(), heir, step.columns(), step.via(), false);
      if (seen.add(part)) {
        pending.add(part);
      }
    }
    if (!replaced) {
      throughView(step, schema, beneath);
    }
    if (cascades) {
      cascade(step, !replaced);
    }
  }

  private static boolean fires(Table.Trigger trigger, Indirect step) {
    return trigger.events().contains(Words.fold(step.operation().name()))
        && (step.operation() != Operation.UPDATE
            || trigger.columns().isEmpty()
            || step.columns().isEmpty()
            || overlap(trigger.columns(), step.columns()));
  }

  private void triggered(Indirect step, Trace trace) {
    trace.unknowns.stream()
        .findFirst()
        .ifPresent(why -> unknowns.add(unknown("TRIGGER", why, step.span())));
    for (Trace.Deed deed : trace.deeds) {
      Operation operation = deed.effect().operation();
      String table = deed.effect().target().map(Name::name).orElse("");
      if (changesRows(operation) && !table.isEmpty()) {
        boolean stamps =
            table.equalsIgnoreCase(step.table())
                && !deed.columns().isEmpty()
                && deed.columns().stream().allMatch(column -> named("stamps", column));
        boolean records = operation == Operation.INSERT && named("records", table);
        if (!stamps) {
          add(
              next(
                  step,
                  operation,
                  table,
                  deed.columns(),
                  Via.TRIGGER,
                  !trace.branches && !records));
        }
      } else if (!SLIGHT.contains(operation)) {
        String why = "a trigger on " + step.table() + " runs " + deed.effect().keyword();
        unknowns.add(unknown("TRIGGER", why, step.span()));
      }
    }
  }

  private void throughView(Indirect step, String schema, Map<String, List<String>> beneath) {
    beneath.forEach(
        (table, columns) ->
            add(next(step, step.operation(), table, columns, Via.VIEW, beneath.size() == 1)));
    for (Definition view : catalog.definitions(schema, step.table())) {
      if (view.kind() == Definition.Kind.VIEW) {
        for (Body.Piece piece : Body.ofView(view.query(), dialect).pieces()) {
          for (Definition inner : Callees.relations(piece.tokens(), catalog)) {
            // The views on the way down may have triggers of their own.
            if (beneath.isEmpty()
                || (inner.kind() == Definition.Kind.VIEW
                    && hasTriggers(inner.name(), new HashSet<>()))) {
              add(next(step, step.operation(), inner.name(), List.of(), Via.VIEW, false));
            }
          }
        }
      }
    }
  }

  /** Whether a view, or one beneath it, has a trigger or rule. */
  private boolean hasTriggers(String view, Set<String> visited) {
    deadline.check();
    return visited.add(view)
        && (catalog.table(view).filter(found -> !found.triggers().isEmpty()).isPresent()
            || catalog.definitions("", view).stream()
                .flatMap(each -> Body.ofView(each.query(), dialect).pieces().stream())
                .flatMap(piece -> Callees.relations(piece.tokens(), catalog).stream())
                .filter(inner -> inner.kind() == Definition.Kind.VIEW)
                .anyMatch(inner -> hasTriggers(inner.name(), visited)));
  }

  private void cascade(Indirect step, boolean certain) {
    Operation operation = step.operation();
    for (Table child : catalog.children(step.table())) {
      for (Table.ForeignKey key : child.foreignKeys()) {
        if (!key.parent().equalsIgnoreCase(step.table())) {
          continue;
        }
        if (operation == Operation.TRUNCATE
            || (operation == Operation.DELETE && key.deletesOnDelete())) {
          add(next(step, operation, child.name(), List.of(), Via.CASCADE, certain));
        } else if (operation == Operation.DELETE && key.changesOnDelete()) {
          add(next(step, Operation.UPDATE, child.name(), key.columns(), Via.CASCADE, certain));
        } else if (operation == Operation.UPDATE && key.changesOnUpdate() && rekeys(step)) {
          add(next(step, operation, child.name(), key.columns(), Via.CASCADE, false));
        }
      }
    }
  }

  private boolean rekeys(Indirect step) {
    List<List<String>> keys = catalog.table(step.table()).map(Table::keys).orElse(List.of());
    return keys.isEmpty()
        ? step.columns().stream().anyMatch(column -> Words.singulars(column).contains("id"))
        : keys.stream().anyMatch(key -> overlap(key, step.columns()));
  }

  private Indirect next(
      Indirect step,
      Operation operation,
      String table,
      List<String> columns,
      Via via,
      boolean certain) {
    String spelled = catalog.table(table).map(Table::name).orElse(table);
    return new Indirect(
        operation, spelled, columns, via, step.from(), step.certain() && certain, step.span());
  }

  private static boolean named(String kind, String name) {
    return !Collections.disjoint(Callees.WORDS.get(kind), Words.singulars(name));
  }

  private static boolean overlap(List<String> some, List<String> others) {
    return some.stream().anyMatch(name -> others.stream().anyMatch(name::equalsIgnoreCase));
  }
}
