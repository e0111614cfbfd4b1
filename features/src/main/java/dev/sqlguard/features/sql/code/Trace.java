package dev.sqlguard.features.sql.code;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.catalog.Definition;
import dev.sqlguard.features.catalog.Routine;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.effect.Effects;
import dev.sqlguard.features.text.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Everything that some stored code may do, with all the routines and views that it uses. */
final class Trace {
  /** A known effect, with the columns that it assigns. */
  record Deed(Effect effect, List<String> columns) {}

  private record Code(String what, Body body) {}

  final Set<Deed> deeds = new LinkedHashSet<>();

  /** Why more may happen than {@link #deeds}. */
  final Set<String> unknowns = new LinkedHashSet<>();

  boolean branches;

  private final Dialect dialect;
  private final Catalog catalog;
  private final Deadline deadline;
  private final Set<Object> seen = new HashSet<>();
  private final Deque<Code> pending = new ArrayDeque<>();

  Trace(Dialect dialect, Catalog catalog, Deadline deadline) {
    this.dialect = dialect;
    this.catalog = catalog;
    this.deadline = deadline;
  }

  Trace ofCall(Callees.Call call) {
    add(call);
    return run();
  }

  Trace ofView(Definition view) {
    add(view);
    return run();
  }

  Trace ofTrigger(String table, String body) {
    pending.add(new Code("a trigger on " + table, Body.ofTrigger(body, dialect)));
    return run();
  }

  private void add(Callees.Call call) {
    if (vouched(call.name())) {
      return;
    }
    for (Routine routine : call.routines()) {
      // Compiled code cannot be read, but only a superuser can add it.
      boolean believed = routine.language().equals("c") && routine.immutable();
      if (!believed && !vouched(routine.schema() + "." + routine.name()) && seen.add(routine)) {
        pending.add(new Code(routine.name(), Body.of(routine, dialect)));
      }
    }
  }

  private void add(Definition view) {
    if (seen.add(view)) {
      pending.add(new Code("the view " + view.name(), Body.ofView(view.query(), dialect)));
    }
  }

  private boolean vouched(String function) {
    String name = Words.fold(function);
    return catalog.trustedFunctions().contains(name)
        || Callees.WORDS.get("row-triggers").contains(name.substring(name.lastIndexOf('.') + 1));
  }

  private Trace run() {
    while (!pending.isEmpty()) {
      deadline.check();
      Code code = pending.poll();
      if (!code.body().readable()) {
        unknowns.add("the definition of " + code.what() + " cannot be read");
      }
      branches |= code.body().branches();
      code.body().pieces().forEach(piece -> read(code, piece));
    }
    return this;
  }

  private void read(Code code, Body.Piece piece) {
    List<Callees.Call> calls = Callees.calls(piece.tokens(), dialect, catalog);
    calls.forEach(this::add);
    Callees.relations(piece.tokens(), catalog).stream()
        .filter(relation -> relation.kind() == Definition.Kind.VIEW)
        .forEach(this::add);
    for (Effect effect : piece.effects()) {
      if (effect.operation() != Operation.UNKNOWN) {
        deeds.add(new Deed(effect, assigned(piece.tokens(), effect)));
      } else if (calls.stream().noneMatch(call -> call.explains(effect))
          && Effects.unknownFunction(effect).filter(this::vouched).isEmpty()) {
        unknowns.add("in " + code.what() + ", " + effect.detail());
      }
    }
  }

  /** The columns after an UPDATE's SET; none when they cannot all be told. */
  private static List<String> assigned(Tokens tokens, Effect effect) {
    if (effect.operation() != Operation.UPDATE || !tokens.is(0, "UPDATE")) {
      return List.of();
    }
    List<String> columns = new ArrayList<>();
    int at = tokens.find(0, "SET");
    while (tokens.is(at, "SET") || tokens.is(at, ",")) {
      int equals = tokens.find(at + 1, "=");
      if (equals < 0 || !tokens.get(equals - 1).isName()) {
        return List.of();
      }
      columns.add(tokens.get(equals - 1).text());
      at = tokens.find(equals, ",", "FROM", "WHERE", "RETURNING", "ORDER");
    }
    return List.copyOf(columns);
  }
}
