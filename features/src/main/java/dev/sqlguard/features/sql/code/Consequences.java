package dev.sqlguard.features.sql.code;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.catalog.Definition;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Indirect;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.RowChange;
import dev.sqlguard.features.sql.Shape;
import dev.sqlguard.features.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Completes a statement with what the schema's views, routines, triggers and cascades add. */
public final class Consequences {
  private final Tokens tokens;
  private final Dialect dialect;
  private final Catalog catalog;
  private final Deadline deadline;
  private final Set<Effect> effects;
  private final Ripples ripples;

  private Consequences(
      Tokens tokens, List<Effect> own, Dialect dialect, Catalog catalog, Deadline deadline) {
    this.tokens = tokens;
    this.dialect = dialect;
    this.catalog = catalog;
    this.deadline = deadline;
    effects = new LinkedHashSet<>(own);
    ripples = new Ripples(dialect, catalog, deadline);
  }

  /** The statement, given the effects and the shape that its own text shows. */
  public static Statement of(
      Tokens tokens,
      List<Effect> own,
      Shape shape,
      Dialect dialect,
      Catalog catalog,
      Deadline deadline) {
    Consequences all = new Consequences(tokens, own, dialect, catalog, deadline);
    if (runsCode(tokens, own)) {
      all.calls();
      all.views(shape);
    }
    own.forEach(effect -> all.writes(effect, shape));
    all.effects.addAll(all.ripples.unknowns);
    return new Statement(tokens.span(), List.copyOf(all.effects), shape, all.ripples.changes());
  }

  /** A plain EXPLAIN counts, since planners run the functions that claim to be constant. */
  private static boolean runsCode(Tokens tokens, List<Effect> own) {
    boolean query = tokens.list().stream().anyMatch(token -> token.is("SELECT"));
    return switch (tokens.key(0)) {
      case "DESCRIBE", "DESC", "EXPLAIN" -> query || !own.isEmpty();
      case "CREATE" ->
          own.stream().anyMatch(effect -> effect.keyword().endsWith("TABLE"))
              || tokens.find(0, "MATERIALIZED") > 0;
      default -> query || !Callees.WORDS.get("naming").contains(tokens.key(0));
    };
  }

  private void calls() {
    Set<Object> seen = new HashSet<>();
    for (Callees.Call call : Callees.calls(tokens, dialect, catalog)) {
      // A procedure can commit and return anything, so its call stays unknown.
      if (!call.procedure()) {
        effects.removeIf(call::explains);
      }
      if (seen.add(call.routines())) {
        adopt(trace().ofCall(call), call.name(), call.span());
      }
    }
  }

  private void views(Shape shape) {
    Set<Definition> seen = new HashSet<>();
    Set<Span> held = new HashSet<>();
    for (Name name : shape.tables()) {
      for (Definition view : catalog.definitions(name.schema(), name.name())) {
        boolean runs =
            view.kind() == Definition.Kind.VIEW
                || (view.kind() == Definition.Kind.MATERIALIZED_VIEW && tokens.is(0, "REFRESH"));
        // The views beneath one share its span, and its trace covers them.
        if (runs
            && seen.add(view)
            && !held.contains(name.span())
            && adopt(trace().ofView(view), view.name(), name.span())) {
          held.add(name.span());
        }
      }
    }
  }

  /** Makes what the code does the statement's own, and says whether it does anything. */
  private boolean adopt(Trace trace, String name, Span span) {
    List<String> doings = new ArrayList<>();
    for (Trace.Deed deed : trace.deeds) {
      Effect inner = deed.effect();
      if (!inner.operation().writes()) {
        continue;
      }
      Optional<Name> target =
          inner.target().map(table -> new Name(table.qualifiers(), table.name(), span));
      effects.add(
          new Effect(
              inner.operation(), inner.kind(), target, inner.keyword(), inner.detail(), span));
      doings.add(target.map(t -> inner.keyword() + " on " + t.name()).orElse(spelled(inner)));
      if (target.isPresent() && Ripples.changesRows(inner.operation())) {
        ripples.indirect(
            new Indirect(
                inner.operation(),
                target.get().name(),
                deed.columns(),
                Indirect.Via.FUNCTION,
                name,
                !trace.branches,
                span));
      }
    }
    // Which rows stored code picks is not worked out, so it is never an ordinary write.
    Optional<String> why =
        doings.isEmpty()
            ? trace.unknowns.stream().findFirst()
            : Optional.of(
                name
                    + " runs "
                    + String.join(", ", new LinkedHashSet<>(doings))
                    + ", and how far that reaches is not in view");
    why.ifPresent(detail -> effects.add(Ripples.unknown("FUNCTION", detail, span)));
    return why.isPresent();
  }

  private static String spelled(Effect effect) {
    return effect.keyword().equals("FUNCTION") ? effect.detail() : effect.keyword();
  }

  private void writes(Effect effect, Shape shape) {
    if (effect.target().isEmpty() || !Ripples.changesRows(effect.operation())) {
      return;
    }
    Name table = effect.target().get();
    List<RowChange> changes =
        shape.changes().stream()
            .filter(change -> change.operation() == effect.operation())
            .filter(change -> change.table().name().equalsIgnoreCase(table.name()))
            .toList();
    if (changes.isEmpty()) {
      boolean cascades = effect.operation() == Operation.TRUNCATE && tokens.find(0, "CASCADE") > 0;
      ripples.direct(effect.operation(), table, List.of(), Map.of(), cascades);
    }
    for (RowChange change : changes) {
      List<String> columns = shape.exact() ? change.columns() : List.of();
      ripples.direct(effect.operation(), change.table(), columns, change.beneath(), true);
    }
    if (effect.operation() == Operation.UPDATE && effect.keyword().contains("REPLACE")) {
      ripples.replaced(table);
    }
  }

  private Trace trace() {
    return new Trace(dialect, catalog, deadline);
  }
}
