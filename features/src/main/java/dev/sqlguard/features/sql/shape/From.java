package dev.sqlguard.features.sql.shape;

import dev.sqlguard.features.catalog.Rating;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.LateralSubSelect;
import net.sf.jsqlparser.statement.select.ParenthesedFromItem;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.TableFunction;
import org.jspecify.annotations.Nullable;

/** The sources of one query level and the conditions on them, gathered left to right. */
final class From {
  /**
   * A condition on the joined rows.
   *
   * @param only for the ON of a left join, the one source that it restricts
   */
  record Condition(Expr test, @Nullable Source only) {}

  final List<Source> sources = new ArrayList<>();
  final List<Condition> conditions = new ArrayList<>();
  final Set<Source> optional = new HashSet<>();

  /** A right, full or nested outer join, under which no ON condition holds of every row. */
  boolean loose;

  /** Joined by USING or NATURAL. */
  boolean joinedByName;

  private final List<Expr> where = new ArrayList<>();
  private final Walk walk;
  private final Queries queries;
  private final Scope outer;

  From(Walk walk, Queries queries, Scope outer) {
    this.walk = walk;
    this.queries = queries;
    this.outer = outer;
  }

  Scope scope() {
    walk.spend(sources.size() / 4);
    return outer.child(sources);
  }

  void add(@Nullable FromItem item, @Nullable List<Join> joins) {
    if (item != null) {
      item(item);
    }
    Nodes.list(joins).forEach(this::join);
  }

  /** Adds a condition that holds of every resulting row. */
  void where(@Nullable Expression node, Scope scope) {
    if (node != null) {
      Expr condition = queries.expressions.of(node, scope);
      walk.literals.filter(condition, this::owns);
      where.addAll(condition.conjuncts());
    }
  }

  List<Expr> where() {
    return where;
  }

  /** The conditions that a proof may rest on. */
  List<Condition> reliable() {
    List<Condition> all = new ArrayList<>(loose ? List.of() : conditions);
    where.forEach(test -> all.add(new Condition(test, null)));
    return all;
  }

  /** Whether a column is, or may be, of this level rather than an enclosing one. */
  boolean owns(Expr.Ref ref) {
    return ref.source() == null || sources.contains(ref.source());
  }

  private void join(Join join) {
    int before = sources.size();
    item(join.getFromItem());
    boolean left = join.isLeft() || (join.isOuter() && !join.isRight() && !join.isFull());
    loose |=
        join.isRight()
            || join.isFull()
            || (left && sources.size() > before + 1)
            || join.getOnExpressions().size() > 1;
    joinedByName |= join.isNatural() || !Nodes.list(join.getUsingColumns()).isEmpty();
    Source right = sources.get(sources.size() - 1);
    if (left) {
      optional.add(right);
    }
    Scope scope = scope();
    List<Expr> tests = queries.expressions.all(List.copyOf(join.getOnExpressions()), scope);
    for (Column column : Nodes.list(join.getUsingColumns())) {
      Expr a = queries.expressions.of(column, outer.child(sources.subList(0, before)));
      Expr b = queries.expressions.of(column, outer.child(sources.subList(before, sources.size())));
      tests.add(new Expr.Test("=", a, List.of(b)));
    }
    for (Expr test : tests) {
      walk.literals.filter(
          test,
          ref ->
              !join.isFull()
                  && owns(ref)
                  && (left
                      ? right.equals(ref.source())
                      : !join.isRight() || !right.equals(ref.source())));
      test.conjuncts().forEach(part -> conditions.add(new Condition(part, left ? right : null)));
    }
  }

  private void item(FromItem item) {
    if (item.getPivot() != null || item.getUnPivot() != null) {
      throw new Walk.Unsupported();
    }
    if (item instanceof ParenthesedFromItem group) {
      int before = sources.size();
      add(group.getFromItem(), group.getJoins());
      if (group.getAlias() != null) {
        List<Source> inner = sources.subList(before, sources.size());
        List<Field> fields = inner.stream().flatMap(s -> s.relation.fields().stream()).toList();
        Relation all =
            inner.size() == 1
                ? inner.get(0).relation
                : new Relation(fields, Bounds.NONE, Bounds.NONE, Set.of());
        boolean lateral = inner.stream().anyMatch(source -> source.lateral);
        inner.clear();
        source(group, "", all, null, lateral);
      }
    } else if (item instanceof net.sf.jsqlparser.schema.Table table) {
      table(table);
    } else if (item instanceof Select select) {
      int mark = walk.uses.size();
      // Only a lateral subquery sees its neighbours; APPLY is one without the word.
      boolean sees =
          select instanceof LateralSubSelect
              || walk.outline.tokens.is(
                  walk.outline.indexAt(walk.parsed.span(select).start()) - 1, "APPLY");
      Relation relation = queries.select(select, sees ? scope() : outer.child(List.of()));
      source(
          item,
          "",
          relation,
          null,
          walk.usedSince(mark, outer.depth() + 1).stream().anyMatch(this::owns));
    } else if (!(item instanceof TableFunction function && returned(function))) {
      Expr call = Expr.Call.of("", queries.expressions.all(Nodes.beneath(item), scope()));
      unnested(
          item,
          call instanceof Expr.Call c
                  && c.arguments().size() == 1
                  && c.arguments().get(0) instanceof Expr.Call f
              ? Expr.Call.of("", f.arguments())
              : call);
    }
  }

  /** Adds the rows of one of the schema's own functions, if this calls one. */
  private boolean returned(TableFunction item) {
    String name =
        item.getFunction() == null
            ? ""
            : queries.expressions.name(item.getFunction().getMultipartName());
    Span span = walk.parsed.span(item);
    Optional<Relation> rows = Returned.relation(Returned.routines(name, walk), span, walk);
    if (rows.isEmpty()) {
      return false;
    }
    int mark = walk.uses.size();
    List<Expr> arguments = queries.expressions.all(Nodes.beneath(item.getFunction()), scope());
    List<Field> given = List.of(Lineage.field("", Expr.Call.of("", arguments), span));
    List<Field> fields = rows.get().fields().stream().map(field -> field.and(given)).toList();
    // Called for each row of its neighbours, it may return any number of rows.
    boolean lateral = walk.uses.size() > mark;
    source(
        item,
        name.substring(name.lastIndexOf('.') + 1),
        lateral
            ? new Relation(fields, Bounds.NONE, Bounds.NONE, Set.of())
            : rows.get().with(fields),
        null,
        lateral);
    return true;
  }

  /** A function's rows, any column of which may hold anything that it was given. */
  private void unnested(FromItem item, Expr arguments) {
    Field any = Lineage.field("*", Expr.Call.of("", List.of(arguments)), walk.parsed.span(item));
    source(
        item,
        "",
        new Relation(List.of(any.part(paths(item))), Bounds.NONE, Bounds.NONE, Set.of()),
        null,
        true);
  }

  /** What the JSON paths of a JSON_TABLE or OPENJSON name, under whatever alias it comes out. */
  private Rating paths(FromItem item) {
    Span span = walk.parsed.span(item);
    int last = walk.outline.indexAt(span.end() - 1);
    Rating rating = Rating.NONE;
    for (int at = walk.outline.indexAt(span.start()); at <= last; at++) {
      rating = rating.max(walk.jsonPath(at));
    }
    return rating;
  }

  private void table(net.sf.jsqlparser.schema.Table table) {
    Name name = walk.parsed.name(table);
    int token = walk.outline.indexAt(name.span().end() - 1);
    walk.claimed.set(token);
    Optional<Relation> cte =
        name.qualifiers().isEmpty() ? outer.cte(name.name()) : Optional.empty();
    if (cte.isPresent()) {
      walk.outline.set(token, Outline.Role.CTE);
      queries.read(cte.get());
      source(table, name.name(), cte.get(), null, false);
    } else if (walk.dialect == Dialect.BIGQUERY
        && name.qualifiers().size() == 1
        && scope().source(name.qualifiers().get(0)).isPresent()) {
      unnested(
          table,
          new References(walk)
              .path(List.of(name.qualifiers().get(0), name.name()), token, scope()));
    } else if (name.qualified().equalsIgnoreCase("dual") && !walk.catalog.listed("dual")) {
      walk.outline.set(token, Outline.Role.KEYWORD);
      source(
          table,
          "",
          new Relation(
              List.of(), walk.dialect == Dialect.MYSQL ? 1 : Bounds.NONE, Bounds.NONE, Set.of()),
          null,
          false);
    } else {
      walk.outline.markTable(walk.outline.indexAt(name.span().start()));
      source(table, name.name(), Stored.relation(name, walk), name, false);
    }
  }

  private void source(
      FromItem item, String name, Relation relation, @Nullable Name table, boolean lateral) {
    Alias alias = item.getAlias();
    List<String> columns =
        alias == null
            ? List.of()
            : Nodes.list(alias.getAliasColumns()).stream()
                .map(c -> walk.parsed.text(c.name))
                .toList();
    walk.spend(relation.fields().size() + columns.size());
    Relation named = columns.isEmpty() ? relation : relation.renamed(columns);
    if (item instanceof TableFunction call
        && call.getFunction() != null
        && Words.fold(String.valueOf(call.getFunction().getName())).contains("_record")) {
      // The columns of jsonb_to_record and its like are keys of the document.
      named =
          named.with(
              named.fields().stream()
                  .map(field -> field.part(walk.catalog.rating("", field.name())))
                  .toList());
    }
    sources.add(new Source(walk.alias(alias, name), named, table, lateral));
  }
}
