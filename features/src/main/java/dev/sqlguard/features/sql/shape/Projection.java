package dev.sqlguard.features.sql.shape;

import com.google.common.collect.Iterables;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.sql.shape.Relation.Trait;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.JdbcParameter;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.FunctionAllColumns;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SelectItem;

/** Works out the relation of one SELECT block, or of a RETURNING list. */
final class Projection {
  /** One column of the select list. */
  record Item(Expr expr, String alias, Span span) {}

  private static final Set<String> PLAIN_TRUTHS = Set.of("0", "1", "2", "false");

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
    List<Item> aliased = new ArrayList<>(items);
    aliased.removeIf(item -> item.alias().isEmpty());
    Scope named = scope.withOutputs(fields(aliased, Bounds.NONE, ref -> false));
    from.where(select.getWhere(), Iterables.any(from.sources, Source::isOpen) ? scope : named);

    List<Expr> groups = new ArrayList<>();
    for (Expression node : Nodes.among(select.getGroupBy())) {
      walk.spend(items.size()); // each key is compared with each item
      groups.add(Grouping.grouped(expressions.of(node, named), items));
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
    boolean aggregates = Iterables.any(items, item -> Grouping.aggregates(item.expr(), from));
    long rows =
        select.getGroupBy() != null
            ? Grouping.groups(select, groups, cardinality, from)
            : aggregates ? 1 : input;
    if (Iterables.any(rest, Projection::multiplies)
        || Iterables.any(groups, Projection::multiplies)) {
      rows = Bounds.NONE;
    }
    rows = Math.min(rows, numbered(select, filters, rest));
    if (select.getGroupBy() == null
        && (rows == 0 || Iterables.any(from.where(), Projection::neverTrue))) {
      // HAVING, or an aggregate that is not listed as one, makes a row out of none.
      boolean plain =
          filters.isEmpty()
              && rest.stream().noneMatch(e -> e.has(part -> part instanceof Expr.Call));
      rows = plain ? 0 : Math.max(1, rows);
    }
    List<Field> fields = fields(items, input, ref -> Grouping.groupedByKey(ref, groups, walk.keys));

    Set<Trait> traits = new HashSet<>();
    if (cardinality.few(selected.stream().filter(ref -> ref.field().sensitive()).toList())) {
      traits.add(Trait.FEW);
    }
    if (Iterables.any(
        select.getSelectItems(), item -> item.getExpression() instanceof AllColumns)) {
      traits.add(Trait.STAR);
    }
    boolean summarised =
        (aggregates || select.getGroupBy() != null)
            ? Iterables.all(items, item -> Grouping.summarises(item.expr(), groups))
            : Grouping.passesOnAggregates(items, from);
    if (summarised && Iterables.all(fields, field -> field.packs() <= 1)) {
      fields = aggregates ? Grouping.anonymised(fields, groups, walk.keys) : fields;
      if (rows <= 1
          || fields.stream()
              .flatMap(field -> field.carried().stream())
              .noneMatch(origin -> origin.rating().sure())) {
        traits.add(Trait.AGGREGATED);
      }
    }
    boolean unfiltered =
        filters.isEmpty()
            && !aggregates
            && Iterables.all(from.where(), test -> new Truth(from, walk).holds(test));
    if (unfiltered && from.sources.size() == 1 && from.sources.get(0).relation.is(Trait.WHOLE)) {
      traits.add(Trait.WHOLE);
    }
    // However the rows are grouped, no more come out than went in.
    boolean simple =
        !Iterables.any(
            rest,
            e ->
                e.has(
                    part ->
                        part instanceof Expr.Sub
                            || (part instanceof Expr.Ref ref && ref.field().packs() > 1)));
    return new Relation(fields, rows, simple ? Math.max(input, rows) : Bounds.NONE, traits);
  }

  /** {@code FALSE} or {@code 1 = 0}, as written to see a table's columns. Text has collations. */
  private static boolean neverTrue(Expr condition) {
    return Truth.isFalse(condition)
        && !condition.has(
            part ->
                part instanceof Expr.Const constant
                    && !PLAIN_TRUTHS.contains(constant.values().get(0).text()));
  }

  /** The bound of {@code QUALIFY ROW_NUMBER() OVER (ORDER BY x) <= n}. */
  private long numbered(PlainSelect select, List<Expr> filters, List<Expr> items) {
    if (select.getQualify() != null
        && Iterables.getLast(filters) instanceof Expr.Test test
        && Set.of("<", "<=", "=").contains(test.operator())
        && test.left() instanceof Expr.Call call
        && call.name().equals("row_number")
        && test.right().get(0) instanceof Expr.Const most
        && items.stream().noneMatch(Projection::multiplies)
        && walk.outline.tokens.list().stream().noneMatch(token -> token.is("PARTITION"))) {
      return Bounds.limit(most.values());
    }
    return Bounds.NONE;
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
      } else if (node instanceof LikeExpression like
          && like.getLeftExpression() instanceof AllColumns star) {
        // Snowflake's * ILIKE keeps the columns whose names match.
        new References(walk).star(star, scope).forEach(ref -> items.add(new Item(ref, "", span)));
      } else if (node instanceof EqualsTo equals && item.getAlias() == null && assigns(equals)) {
        items.add(new Item(expressions.of(equals.getRightExpression(), scope), "", span));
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

  /** SQL Server's {@code 'label' = x} and {@code @variable = x}, which compare nothing. */
  private boolean assigns(EqualsTo equals) {
    Expression left = equals.getLeftExpression();
    return (walk.dialect == Dialect.SQLSERVER || walk.dialect == Dialect.UNKNOWN)
        && (left instanceof StringValue || left instanceof JdbcParameter);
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
}
