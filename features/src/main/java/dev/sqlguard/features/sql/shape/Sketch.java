package dev.sqlguard.features.sql.shape;

import dev.sqlguard.features.catalog.Rating;
import dev.sqlguard.features.catalog.Routine;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Literal;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.code.Body;
import dev.sqlguard.features.sql.code.Callees;
import dev.sqlguard.features.sql.shape.Outline.Clause;
import dev.sqlguard.features.sql.shape.Outline.Role;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Reads a statement's data from its outline alone, erring towards more columns and more rows. */
final class Sketch {
  private static final int MOST_CANDIDATES = 32;

  /** After a comparison these test its result, as in {@code id = 1 IS FALSE}. */
  private static final Set<String> TESTS_AGAIN =
      Set.of(
          "IS", "ISNULL", "NOTNULL", "NOT", "IN", "BETWEEN", "LIKE", "REGEXP", "RLIKE", "DIV",
          "MOD");

  private final Walk walk;
  private final Outline outline;
  private final Tokens tokens;
  private final List<Effect> effects;
  private final Map<String, Name> tables = new LinkedHashMap<>();
  private final Map<String, Source> sources = new HashMap<>();
  private final Set<String> expanded = new HashSet<>();
  private final List<Field> selected = new ArrayList<>();
  private final boolean disjunctive;
  private boolean few;
  private boolean star;
  private boolean packs;

  Sketch(Walk walk, List<Effect> effects) {
    this.walk = walk;
    this.effects = effects;
    outline = walk.outline;
    tokens = outline.tokens;
    disjunctive =
        tokens.list().stream()
            .anyMatch(
                t -> t.is("OR") || t.is("XOR") || t.is("||") || t.is("UNION") || t.is("CASE"));
  }

  /** Fills the walk, and returns what may come out. */
  Relation read() {
    for (int at = 0; at < tokens.size(); at++) {
      if (outline.role(at) == Role.TABLE) {
        Name name = outline.name(at);
        if (tables.putIfAbsent(Words.fold(name.name()), name) == null) {
          beneath(name);
        } else {
          walk.tables.add(name);
        }
      }
    }
    int summedUntil = -1;
    for (int at = 0; at < tokens.size(); at++) {
      Role role = outline.role(at);
      if (role == Role.FUNCTION) {
        Functions.Kind kind = Functions.kind(Words.fold(tokens.get(at).text()), 1);
        packs |= kind == Functions.Kind.PACK || tokens.is(at, "ARRAY");
        if (kind == Functions.Kind.SUMMARY && tokens.is(at + 1, "(")) {
          summedUntil = Math.max(summedUntil, tokens.partner(at + 1));
        }
      } else if (role == Role.COLUMN) {
        column(
            at,
            at > summedUntil
                && (outline.clause(at) == Clause.SELECT
                    || (outline.clause(at) == Clause.OTHER && !ordering(at))));
      } else if (at > summedUntil
          && outline.clause(at) != Clause.WHERE
          && walk.jsonPath(at).sensitive()) {
        Token path = tokens.get(at);
        selected.add(
            new Field(
                "",
                Set.of(new Origin("", path.text(), walk.jsonPath(at))),
                null,
                1,
                false,
                path.span()));
      } else if (at > summedUntil && isStar(at)) {
        expand(tokens.is(at - 1, ".") ? candidates(at) : tables.values(), tokens.get(at).span());
      }
    }
    for (Callees.Call call : Callees.calls(tokens, walk.dialect, walk.catalog)) {
      for (Routine routine : call.routines()) {
        Body body = Body.of(routine, walk.parsed.dialect());
        selected.addAll(Mentioned.relation(body, call.span(), walk).fields());
      }
    }
    effects.forEach(new SketchedChanges(walk)::change);
    return output();
  }

  private boolean isStar(int at) {
    return tokens.is(at, "*")
        && (Set.of("SELECT", "DISTINCT", "ALL", ",", ".", "(", "{", "RETURNING")
                .contains(tokens.key(at - 1))
            || Set.of("FROM", ",", "INTO").contains(tokens.key(at + 1)));
  }

  private boolean ordering(int at) {
    int before = tokens.is(at - 1, ".") ? at - 3 : at - 1;
    return tokens.is(before, "BY");
  }

  private void beneath(Name name) {
    Relation relation;
    try {
      relation = Stored.relation(name, walk);
    } catch (Walk.Unsupported e) {
      // Its views are too large to follow.
      relation = Stored.unfollowed(name, walk);
    }
    sources.put(Words.fold(name.name()), new Source("", relation, name, false));
  }

  private Source source(Name table) {
    return Objects.requireNonNull(sources.get(Words.fold(table.name())));
  }

  private Relation output() {
    boolean exports = effects.stream().anyMatch(effect -> effect.operation() == Operation.EXPORT);
    boolean selects =
        tokens.list().stream().anyMatch(t -> t.is("SELECT") || t.is("RETURNING") || t.is("OUTPUT"))
            && !tokens.is(0, "GRANT")
            && !tokens.is(0, "REVOKE");
    boolean copiesOut = tokens.is(0, "COPY") && tokens.find(1, "TO") > 0;
    boolean clones =
        tokens.is(0, "CREATE")
            && (tokens.find(1, "CLONE") > 0 || tokens.is(tokens.find(1, "AS") + 1, "TABLE"));
    boolean whole =
        exports
            || copiesOut
            || clones
            || tokens.is(0, "FROM")
            || tokens.is(0, "TABLE")
            || tokens.is(0, "HANDLER");
    if (whole && !selects && (selected.isEmpty() || !tokens.is(0, "COPY"))) {
      expand(tables.values(), tokens.span());
    }
    if (!selects && !whole) {
      boolean unknown =
          effects.isEmpty() || effects.stream().anyMatch(e -> e.operation() == Operation.UNKNOWN);
      return unknown ? new Relation(List.of(), Bounds.NONE, Bounds.NONE, Set.of()) : Relation.EMPTY;
    }
    Set<Relation.Trait> traits = new HashSet<>();
    if (star) {
      traits.add(Relation.Trait.STAR);
    }
    if (few && tables.size() == 1) {
      traits.add(Relation.Trait.FEW);
    }
    boolean nested = packs || tokens.find(0, "FOR") > 0;
    List<Field> fields =
        selected.stream().map(field -> field.packed(nested ? Bounds.NONE : 1)).toList();
    Relation relation = new Relation(fields, Bounds.NONE, Bounds.NONE, traits);
    int limit = trailingLimit();
    return limit < 0 ? relation : relation.limited(Bounds.limit(outline.values(limit, walk.binds)));
  }

  /** The count of a LIMIT that ends the statement. */
  private int trailingLimit() {
    int last = tokens.size() - 1;
    int count = tokens.is(last - 1, "OFFSET") ? last - 2 : last;
    boolean limits =
        tokens.is(count - 1, "LIMIT")
            || (tokens.is(count - 1, ",") && tokens.is(count - 3, "LIMIT"));
    return limits && outline.role(count) == Role.VALUE && tokens.wellFormed() ? count : -1;
  }

  private Collection<Name> candidates(int at) {
    if (tokens.is(at - 1, ".")) {
      String qualifier = tokens.get(at - 2).text();
      Name table = tables.get(Words.fold(outline.aliased(qualifier).orElse(qualifier)));
      if (table != null) {
        return List.of(table);
      }
    }
    return tables.values();
  }

  private void column(int at, boolean comesOut) {
    Token token = tokens.get(at);
    String name = token.text();
    List<Name> candidates = candidates(at).stream().limit(MOST_CANDIDATES).toList();
    List<Name> listed = candidates.stream().filter(t -> source(t).field(name).isPresent()).toList();
    Name row = tables.get(Words.fold(outline.aliased(name).orElse(name)));
    if (listed.isEmpty() && comesOut && (row != null || outline.aliased(name).isPresent())) {
      expand(row == null ? tables.values() : List.of(row), token.span());
      return;
    }
    Set<Origin> origins = new LinkedHashSet<>();
    for (Name table : listed.isEmpty() && candidates.size() == 1 ? candidates : listed) {
      Source source = source(table);
      origins.addAll(
          source
              .field(name)
              .orElseGet(() -> source.assume(name, token.span(), walk.catalog))
              .carried());
    }
    if (origins.isEmpty()) {
      Rating rating = walk.catalog.rating("", name);
      for (Name table : candidates) {
        rating =
            rating
                .max(walk.catalog.rating(table.name(), name).doubted())
                .max(walk.catalog.marked(table.name(), name));
      }
      origins.add(new Origin("", name, rating));
    }
    origins.forEach(origin -> walk.columns.putIfAbsent(origin, token.span()));
    if (comesOut) {
      selected.add(new Field(name, origins, null, 1, false, token.span()));
    }
    compared(at, origins.size() == 1 ? origins.iterator().next().table() : "", name);
  }

  private void expand(Collection<Name> names, Span span) {
    star = true;
    if (expanded.size() == tables.size()) {
      return;
    }
    for (Name name : names) {
      if (expanded.add(Words.fold(name.name()))) {
        for (Field field : source(name).relation.fields()) {
          selected.add(field.at(span));
          field.carried().forEach(origin -> walk.columns.putIfAbsent(origin, span));
        }
      }
    }
  }

  /** Reads {@code column = value}, {@code column IN (values)} and the like. */
  private void compared(int at, String table, String column) {
    boolean not = tokens.is(at + 1, "NOT") || tokens.is(at + 1, "IS", "NOT");
    int word = tokens.is(at + 1, "NOT") ? at + 2 : at + 1;
    String operator =
        Logic.spelled(tokens.is(word, "ILIKE") ? "like" : Words.fold(tokens.key(word)));
    if (!Logic.compares(operator)) {
      return;
    }
    int first = not ? at + 3 : at + 2;
    int end =
        tokens.is(first, "(")
            ? tokens.next(first)
            : first + (operator.equals("between") ? 3 : outline.role(first) == Role.SILENT ? 2 : 1);
    Clause clause = outline.clause(at);
    Literal.Role role =
        clause == Clause.SET
            ? Literal.Role.ASSIGNED
            : clause == Clause.WHERE || clause == Clause.ON
                ? Literal.Role.FILTER
                : Literal.Role.OTHER;
    boolean filter = role == Literal.Role.FILTER;
    int start = tokens.is(at - 1, ".") ? at - 3 : at - 1;
    boolean required =
        clause == Clause.WHERE
            && !disjunctive
            && (tokens.is(start, "WHERE") || tokens.is(start, "AND"))
            && !TESTS_AGAIN.contains(tokens.key(end))
            && (outline.role(end) != Role.SYMBOL
                || end >= tokens.size()
                || tokens.is(end, ")")
                || tokens.is(end, "|>"));
    for (int i = first;
        i < end && !tokens.is(i, "SELECT") && (i == first || !tokens.is(i, "("));
        i++) {
      if (outline.role(i) == Role.VALUE) {
        walk.literals.guess(
            i,
            role,
            table,
            column,
            !filter ? "" : not ? Logic.opposite(operator) : operator,
            required);
        few |=
            required
                && !not
                && (operator.equals("=") || operator.equals("in"))
                && end - first <= 2 * Bounds.FEW + 1
                && walk.keys.picksFew(table, column);
      }
    }
  }
}
