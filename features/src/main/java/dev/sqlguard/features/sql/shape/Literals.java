package dev.sqlguard.features.sql.shape;

import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.request.Binds;
import dev.sqlguard.features.sql.Literal;
import dev.sqlguard.features.sql.shape.Outline.Clause;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Collects what each constant of a statement is for. */
final class Literals {
  /** What one token is for. */
  private record Use(
      Literal.Role role,
      Field.Place place,
      String operator,
      boolean direct,
      boolean required,
      boolean derived) {}

  private record Filter(int mention, String column) {}

  private static final Field.Place NOWHERE = new Field.Place(-1, "", "");

  private final Outline outline;
  private final Keys keys;
  private final Binds binds;
  private final Map<Integer, Use> uses = new HashMap<>();
  private final Map<String, List<Integer>> mentions = new HashMap<>();
  private final Set<Integer> reused = new HashSet<>();
  private final List<List<Filter>> equated = new ArrayList<>();
  private int mentioned;

  Literals(Outline outline, Keys keys, Binds binds) {
    this.outline = outline;
    this.keys = keys;
    this.binds = binds;
  }

  /** Numbers a mention of a table whose rows are read. */
  int mention(String table) {
    mentions.computeIfAbsent(Words.fold(table), unused -> new ArrayList<>()).add(mentioned);
    return mentioned++;
  }

  /** Notes that a CTE is read again, so that a filter on one reading does not cover the other. */
  void reuse(Relation cte) {
    cte.fields().stream()
        .map(Field::place)
        .filter(Objects::nonNull)
        .forEach(p -> reused.add(p.mention()));
  }

  /** Reads a condition; {@code restricts} says which sources lose the rows that fail it. */
  void filter(Expr condition, Predicate<Expr.Ref> restricts) {
    if (condition instanceof Expr.And and) {
      and.parts().forEach(part -> filter(part, restricts));
    } else if (condition instanceof Expr.Or or) {
      Set<Field.Place> common = equalities(or);
      Predicate<Expr.Ref> shared = ref -> common.contains(place(ref));
      Predicate<Expr.Ref> inner = common.isEmpty() ? ref -> false : shared.and(restricts);
      or.parts().forEach(part -> filter(part, inner));
    } else if (condition instanceof Expr.Test test) {
      Logic.columnwise(test).forEach(each -> test(each, Literal.Role.FILTER, restricts));
    } else {
      condition.parts().forEach(part -> filter(part, ref -> false));
      claim(condition, new Use(Literal.Role.FILTER, NOWHERE, "", false, false, false));
    }
  }

  /** Reads an expression that filters nothing, for the columns that its tests name. */
  void other(Expr expr) {
    if (expr instanceof Expr.Test test) {
      test(test, Literal.Role.OTHER, ref -> false);
    } else {
      expr.parts().forEach(this::other);
    }
  }

  void assigned(String table, String column, Expr value) {
    other(value);
    boolean direct = Logic.unwrapped(value) instanceof Expr.Const;
    claim(
        value,
        new Use(
            Literal.Role.ASSIGNED, new Field.Place(-1, table, column), "", direct, false, false));
  }

  /** Notes a use found from tokens alone. */
  void guess(
      int token,
      Literal.Role role,
      String table,
      String column,
      String operator,
      boolean required) {
    uses.put(
        token, new Use(role, new Field.Place(-1, table, column), operator, true, required, false));
  }

  List<Literal> all() {
    Set<Filter> filters = new HashSet<>();
    for (Use use : uses.values()) {
      if (use.required() && !(use.derived() && reused.contains(use.place().mention()))) {
        filters.add(filter(use.place()));
      }
    }
    for (List<Filter> pair : equated) {
      if (pair.stream().anyMatch(filters::contains)) {
        filters.addAll(pair);
      }
    }
    Map<Field.Place, Boolean> covered = new HashMap<>();
    Map<Field.Place, Boolean> isKey = new HashMap<>();
    List<Literal> all = new ArrayList<>();
    for (int at = 0; at < outline.tokens.size(); at++) {
      if (outline.role(at) != Outline.Role.VALUE) {
        continue;
      }
      Use use = uses.containsKey(at) ? uses.get(at) : unclaimed(at);
      Field.Place place = use.place();
      boolean key =
          use.direct() && isKey.computeIfAbsent(place, p -> keys.key(p.table(), p.column()));
      boolean required =
          use.required() && covered.computeIfAbsent(place, p -> everyMention(p, filters));
      for (Value value : outline.values(at, binds)) {
        all.add(
            new Literal(
                value.text(),
                value.type(),
                use.role(),
                place.table(),
                place.column(),
                use.operator(),
                key,
                required,
                outline.tokens.get(at).span()));
      }
    }
    return List.copyOf(all);
  }

  private boolean everyMention(Field.Place place, Set<Filter> filters) {
    return place.mention() < 0
        || mentions.getOrDefault(Words.fold(place.table()), List.of()).stream()
            .allMatch(mention -> filters.contains(new Filter(mention, Words.fold(place.column()))));
  }

  private Use unclaimed(int at) {
    Tokens tokens = outline.tokens;
    boolean paging =
        outline.clause(at) == Clause.PAGING
            || tokens.is(at - 1, "TOP")
            || tokens.is(at - 2, "TOP", "(");
    return new Use(
        paging ? Literal.Role.PAGING : Literal.Role.OTHER, NOWHERE, "", false, false, false);
  }

  private void test(Expr.Test test, Literal.Role role, Predicate<Expr.Ref> restricts) {
    Optional<Expr.Ref> subject = Logic.subject(test.left());
    Field.Place place =
        subject.or(() -> firstColumn(test.left())).map(Literals::place).orElse(NOWHERE);
    String operator = role == Literal.Role.FILTER ? test.operator() : "";
    // Beside a column or a subquery, an item of an IN list limits nothing.
    boolean closed =
        !test.operator().equals("in")
            || test.right().stream().allMatch(item -> Logic.unwrapped(item) instanceof Expr.Const);
    boolean required = closed && subject.filter(restricts).isPresent();
    boolean derived =
        subject.map(Expr.Ref::source).filter(source -> source.table == null).isPresent();
    for (Expr operand : test.right()) {
      boolean direct = subject.isPresent() && Logic.unwrapped(operand) instanceof Expr.Const;
      claim(operand, new Use(role, place, operator, direct, direct && required, derived));
      if (operand instanceof Expr.Ref other
          && test.operator().equals("=")
          && subject.isPresent()
          && (restricts.test(subject.get()) || restricts.test(other))) {
        equated.add(List.of(filter(place), filter(place(other))));
      }
    }
    other(test.left());
    if (subject.isEmpty() && role == Literal.Role.FILTER) {
      claim(test.left(), new Use(role, NOWHERE, "", false, false, false));
    }
  }

  /** The columns that every branch compares with constants for equality. */
  private static Set<Field.Place> equalities(Expr condition) {
    Set<Field.Place> places = new HashSet<>();
    if (condition instanceof Expr.Or or) {
      places.addAll(equalities(or.parts().get(0)));
      or.parts().stream()
          .skip(1)
          .takeWhile(part -> !places.isEmpty())
          .forEach(part -> places.retainAll(equalities(part)));
    } else if (condition instanceof Expr.And and) {
      and.parts().forEach(part -> places.addAll(equalities(part)));
    } else if (condition instanceof Expr.Test test
        && test.equality()
        && test.right().stream().allMatch(Expr.Const.class::isInstance)) {
      Logic.subject(test.left()).ifPresent(ref -> places.add(place(ref)));
    }
    return places;
  }

  private static Optional<Expr.Ref> firstColumn(Expr expr) {
    return expr instanceof Expr.Ref ref
        ? Optional.of(ref)
        : expr.parts().stream().map(Literals::firstColumn).flatMap(Optional::stream).findFirst();
  }

  private static Field.Place place(Expr.Ref ref) {
    Field field = ref.field();
    return field.place() != null
        ? field.place()
        : new Field.Place(-1, "", field.aliased() ? "" : field.name());
  }

  private static Filter filter(Field.Place place) {
    return new Filter(place.mention(), Words.fold(place.column()));
  }

  private void claim(Expr expr, Use use) {
    if (expr instanceof Expr.Const constant) {
      uses.putIfAbsent(constant.token(), use);
    } else {
      expr.parts().forEach(part -> claim(part, use));
    }
  }
}
