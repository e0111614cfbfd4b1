package dev.sqlguard.features.sql.shape;

import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.sql.shape.Relation.Trait;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.FunctionAllColumns;
import net.sf.jsqlparser.statement.select.GroupByElement;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SelectItem;

/** Works out the relation of one SELECT block, or of a RETURNING list. */
final class Projection {
  /** One column of the select list. */
  private record Item(Expr expr, String alias, Span span) {}

  private final Walk walk;
  private final Queries queries;
  private final Expressions expressions;

  Projection(Walk walk, Queries queries) {
    this.walk = walk;
    this.queries = queries;
    expressions = queries.expressions;
  }

  /** Whether an expression can turn one row into many. */
  static boolean multiplies(Expr expr) {
    return expr.has(part -> part instanceof Expr.Call call && call.kind() == Functions.Kind.ROWS);
  }

  Relation select(PlainSelect select, Scope outer) {
    if (select.getLateralViews() != null || select.getOracleHierarchical() != null) {
      throw new Walk.Unsupported();
    }
    From from = new From(walk, queries, outer);
    from.add(select.getFromItem(), select.getJoins());
    Scope scope = from.scope();
    int mark = walk.uses.size();
    List<Item> items = items(select.getSelectItems(), scope, isExistsTest(select));
    List<Expr.Ref> selected = walk.usedSince(mark, scope.depth());
    Scope named =
        scope.withOutputs(
            fields(
                items.stream().filter(item -> !item.alias().isEmpty()).toList(),
                Bounds.NONE,
                ref -> false));
    from.where(select.getWhere(), from.sources.stream().anyMatch(Source::isOpen) ? scope : named);

    List<Expr> groups = new ArrayList<>();
    for (Expression node : Nodes.among(select.getGroupBy())) {
      groups.add(grouped(expressions.of(node, named), items));
    }
    List<Expr> filters =
        expressions.all(Nodes.among(select.getHaving(), select.getQualify()), named);
    filters.forEach(filter -> walk.literals.filter(filter, ref -> false));
    List<Expr> rest =
        expressions.all(
            Nodes.among(select.getDistinct(), select.getWindowDefinitions(), select.getPreWhere()),
            named);
    for (Expression node : Nodes.among(select.getOrderByElements())) {
      if (!namesOutput(node, named)) {
        rest.add(expressions.of(node, named));
      }
    }
    rest.forEach(walk.literals::other);
    items.forEach(item -> rest.add(item.expr()));

    Cardinality cardinality = new Cardinality(from, walk);
    long input = cardinality.rows();
    boolean aggregates = items.stream().anyMatch(item -> aggregates(item.expr(), from));
    long rows =
        select.getGroupBy() != null
            ? groups(select, groups, cardinality, from)
            : aggregates ? 1 : input;
    if (Stream.concat(rest.stream(), groups.stream()).anyMatch(Projection::multiplies)) {
      rows = Bounds.NONE;
    }
    List<Field> fields = fields(items, input, ref -> groupedByKey(ref, groups));

    Set<Trait> traits = new HashSet<>();
    if (cardinality.few(selected.stream().filter(ref -> ref.field().sensitive()).toList())) {
      traits.add(Trait.FEW);
    }
    if (select.getSelectItems().stream()
        .anyMatch(item -> item.getExpression() instanceof AllColumns)) {
      traits.add(Trait.STAR);
    }
    boolean summarised =
        aggregates || select.getGroupBy() != null
            ? items.stream().allMatch(item -> summarises(item.expr(), groups))
            : passesOnAggregates(items, from);
    if (summarised && fields.stream().allMatch(field -> field.packs() <= 1)) {
      traits.add(Trait.AGGREGATED);
    }
    boolean unfiltered =
        filters.isEmpty()
            && !aggregates
            && from.where().stream().allMatch(test -> new Truth(from, walk).holds(test));
    if (unfiltered && from.sources.size() == 1 && from.sources.get(0).relation.is(Trait.WHOLE)) {
      traits.add(Trait.WHOLE);
    }
    // However the rows are grouped, no more come out than went in.
    boolean simple =
        rest.stream()
            .noneMatch(
                e ->
                    e.has(
                        part ->
                            part instanceof Expr.Sub
                                || (part instanceof Expr.Ref ref && ref.field().packs() > 1)));
    return new Relation(fields, rows, simple ? Math.max(input, rows) : Bounds.NONE, traits);
  }

  List<Field> returning(List<SelectItem<?>> list, Scope scope) {
    return fields(items(list, scope, false), Bounds.NONE, ref -> false);
  }

  private List<Item> items(List<SelectItem<?>> list, Scope scope, boolean ignoreStar) {
    List<Item> items = new ArrayList<>();
    for (SelectItem<?> item : list) {
      Expression node = item.getExpression();
      Span span = walk.parsed.span(item);
      if (node instanceof AllColumns star && !(node instanceof FunctionAllColumns)) {
        if (!ignoreStar) {
          new References(walk).star(star, scope).forEach(ref -> items.add(new Item(ref, "", span)));
          items.addAll(items(Nodes.list(star.getReplaceExpressions()), scope, false));
        }
      } else if (walk.dialect == Dialect.SQLSERVER
          && node instanceof EqualsTo equals
          && equals.getLeftExpression() instanceof Column alias) {
        int token = walk.lastToken(alias);
        walk.outline.set(token, Outline.Role.SILENT);
        walk.outline.set(token + 1, Outline.Role.SILENT);
        items.add(
            new Item(
                expressions.of(equals.getRightExpression(), scope),
                walk.parsed.text(alias.getColumnName()),
                span));
      } else {
        Expr expr = expressions.of(node, scope);
        // With no dialect, "name = x" may be SQL Server's alias rather than a test.
        boolean maybeAlias =
            walk.dialect == Dialect.UNKNOWN && node instanceof EqualsTo && item.getAlias() == null;
        walk.literals.other(expr);
        items.add(
            new Item(
                maybeAlias
                        && expr instanceof Expr.Test test
                        && !(test.right().get(0) instanceof Expr.Const)
                    ? Expr.Call.of("", test.right())
                    : expr,
                walk.alias(item.getAlias(), ""),
                span));
        silenceAlias(item);
      }
    }
    return items;
  }

  private void silenceAlias(SelectItem<?> item) {
    int token = walk.lastToken(item);
    if (item.getAlias() != null
        && walk.outline.tokens.get(token).text().equals(walk.alias(item.getAlias(), ""))) {
      walk.outline.set(token, Outline.Role.SILENT);
    }
  }

  private List<Field> fields(List<Item> items, long input, Predicate<Expr.Ref> alone) {
    List<Field> fields = new ArrayList<>();
    for (Item item : items) {
      // PostgreSQL names a column after its function, or after what was cast.
      String name =
          item.expr() instanceof Expr.Call call
              ? Logic.subject(call)
                  .filter(r -> call.name().equals("cast"))
                  .map(r -> r.field().name())
                  .orElse(call.name().equals("*") ? "" : call.name())
              : "";
      Field field = Lineage.field(name, item.expr(), item.span(), input, alone);
      walk.spend(1 + field.carried().size() / 4);
      fields.add(
          item.alias().isEmpty()
              ? field
              : field.renamed(item.alias().equals("*") ? "" : item.alias()));
    }
    return fields;
  }

  private boolean isExistsTest(PlainSelect select) {
    return walk.outline.tokens.is(
        walk.outline.indexAt(walk.parsed.span(select).start()) - 2, "EXISTS", "(");
  }

  /** In ORDER BY an alias hides a column of the same name. */
  private boolean namesOutput(Expression node, Scope scope) {
    if (node instanceof Column column
        && column.getTable() == null
        && scope.outputs().containsKey(Words.fold(walk.parsed.text(column.getColumnName())))) {
      walk.outline.set(walk.lastToken(column), Outline.Role.ALIAS);
      return true;
    }
    return false;
  }

  /** Replaces a position or an alias in GROUP BY with the expression that it stands for. */
  private static Expr grouped(Expr key, List<Item> items) {
    if (key instanceof Expr.Const position) {
      long index = Bounds.limit(position.values());
      return index >= 1
              && index <= items.size()
              && items.stream()
                  .limit(index)
                  .noneMatch(i -> i.expr() instanceof Expr.Ref r && r.field().open())
          ? items.get((int) index - 1).expr()
          : key;
    }
    if (key instanceof Expr.Call call
        && call.name().isEmpty()
        && call.arguments().size() == 1
        && call.arguments().get(0) instanceof Expr.Ref ref
        && ref.field().aliased()) {
      return items.stream()
          .filter(item -> item.alias().equalsIgnoreCase(ref.field().name()))
          .findFirst()
          .map(Item::expr)
          .orElse(key);
    }
    return key;
  }

  private static long groups(
      PlainSelect select, List<Expr> keys, Cardinality cardinality, From from) {
    GroupByElement clause = select.getGroupBy();
    boolean sets =
        clause.isMysqlWithRollup()
            || !Nodes.list(clause.getGroupingSets()).isEmpty()
            || keys.isEmpty()
            || keys.stream()
                .anyMatch(
                    key ->
                        key instanceof Expr.Call call
                            && Set.of("rollup", "cube").contains(call.name()));
    if (sets) {
      return Bounds.NONE;
    }
    long most = 0;
    for (Expr key : keys) {
      Source source = key instanceof Expr.Ref ref && from.owns(ref) ? ref.source() : null;
      most = Math.max(most, source == null ? cardinality.rows() : cardinality.rows(source));
    }
    return most;
  }

  /** An aggregate of nothing but outer columns belongs to the outer query. */
  private static boolean aggregates(Expr expr, From from) {
    return expr.has(
        part ->
            part instanceof Expr.Call call
                && call.aggregates()
                && (call.has(p -> p instanceof Expr.Ref ref && from.owns(ref))
                    || !call.has(p -> p instanceof Expr.Ref || p instanceof Expr.Sub)));
  }

  private static boolean summarises(Expr expr, List<Expr> groups) {
    if (expr instanceof Expr.Call call && call.aggregates()) {
      return true;
    } else if (expr instanceof Expr.Ref ref) {
      return groups.stream()
          .anyMatch(key -> key.has(part -> part instanceof Expr.Ref other && other.same(ref)));
    } else if (expr instanceof Expr.Sub sub) {
      return sub.relation().is(Trait.AGGREGATED);
    }
    return expr.parts().stream().allMatch(part -> summarises(part, groups));
  }

  private static boolean passesOnAggregates(List<Item> items, From from) {
    return from.sources.isEmpty()
        ? items.stream().anyMatch(i -> i.expr().has(Expr.Sub.class::isInstance))
            && items.stream().allMatch(i -> summarises(i.expr(), List.of()))
        : from.sources.stream().allMatch(source -> source.relation.is(Trait.AGGREGATED));
  }

  private boolean groupedByKey(Expr.Ref ref, List<Expr> groups) {
    return ref.field().sensitive()
        && groups.stream()
            .anyMatch(
                key ->
                    key instanceof Expr.Ref other
                        && Objects.equals(other.source(), ref.source())
                        && other.field().place() != null
                        && walk.keys.own(
                            other.field().place().table(), other.field().place().column()));
  }
}
