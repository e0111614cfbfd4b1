package dev.sqlguard.features.sql.shape;

import com.google.common.collect.Sets;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.sql.Literal;
import dev.sqlguard.features.sql.shape.Relation.Trait;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.Fetch;
import net.sf.jsqlparser.statement.select.ForClause;
import net.sf.jsqlparser.statement.select.Limit;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.TableStatement;
import net.sf.jsqlparser.statement.select.Top;
import net.sf.jsqlparser.statement.select.UnionOp;
import net.sf.jsqlparser.statement.select.Values;
import net.sf.jsqlparser.statement.select.WithItem;
import org.jspecify.annotations.Nullable;

/** Works out the relation of a query: its WITH list, set operations and limits. */
final class Queries {
  private static final Set<Dialect> ALWAYS_RECURSIVE =
      Set.of(Dialect.SQLITE, Dialect.SQLSERVER, Dialect.SNOWFLAKE);

  final Expressions expressions;
  private final Walk walk;
  private final Set<Relation> ctesRead = Sets.newIdentityHashSet();

  Queries(Walk walk) {
    this.walk = walk;
    expressions = new Expressions(walk, this);
  }

  Relation select(Select select, Scope outer) {
    return limited(select, unlimited(select, with(select.getWithItemsList(), outer)));
  }

  void read(Relation cte) {
    if (!ctesRead.add(cte)) {
      walk.literals.reuse(cte);
    }
  }

  Scope with(@Nullable List<WithItem<?>> list, Scope outer) {
    List<WithItem<?>> items = Nodes.list(list);
    boolean recursive =
        items.stream().anyMatch(WithItem::isRecursive) || ALWAYS_RECURSIVE.contains(walk.dialect);
    int firstTable = walk.tables.size();
    Scope scope = outer;
    for (WithItem<?> item : items) {
      String name = walk.alias(item.getAlias(), "");
      List<String> columns =
          Nodes.among(item.getWithItemList()).stream()
              .map(c -> c instanceof Column column ? walk.parsed.text(column.getColumnName()) : "")
              .toList();
      walk.spend((walk.tables.size() - firstTable) / 8);
      if (recursive
          && walk.tables.stream()
              .skip(firstTable)
              .anyMatch(table -> table.qualified().equalsIgnoreCase(name))) {
        throw new Walk.Unsupported(); // an earlier item read this one
      }
      Relation relation;
      if (item.getParenthesedStatement() instanceof ParenthesedSelect body) {
        boolean mayRecur =
            recursive || (walk.dialect == Dialect.UNKNOWN && !walk.catalog.listed(name));
        relation =
            mayRecur && body.getSelect() instanceof SetOperationList union
                ? recursive(union, name, columns, scope)
                : select(body, scope).renamed(columns);
      } else {
        relation =
            new Writes(walk, this).nested(item.getParenthesedStatement(), scope).renamed(columns);
      }
      scope = scope.withCte(name, relation);
    }
    return scope;
  }

  private Relation recursive(
      SetOperationList union, String name, List<String> columns, Scope outer) {
    Scope scope = with(union.getWithItemsList(), outer);
    Relation anchor = branch(union.getSelects().get(0), scope).renamed(columns);
    Relation self = new Relation(anchor.fields(), Bounds.NONE, Bounds.NONE, Set.of());
    List<Relation> rounds = new ArrayList<>();
    Relation all = combine(union, anchor, scope.withCte(name, self), rounds::add);
    if (!ctesRead.contains(self)) {
      return limited(union, all);
    }
    // Each round may move a value to another column, or add it to a growing string.
    Set<Origin> anywhere = new LinkedHashSet<>();
    all.fields()
        .forEach(
            field ->
                field.carried().stream()
                    .filter(o -> o.rating().sensitive())
                    .forEach(o -> anywhere.add(o.doubted())));
    List<Field> fields = new ArrayList<>();
    for (Field column : all.fields()) {
      Field field = grows(rounds, fields.size()) ? column.packed(Bounds.NONE) : column;
      boolean moves = field.carried().size() > 1 && !field.sensitive();
      fields.add(
          moves
              ? field.and(List.of(new Field("", anywhere, null, 1, false, field.span())))
              : field);
    }
    return new Relation(
        fields, Bounds.NONE, Bounds.NONE, Sets.intersection(anchor.traits(), Set.of(Trait.FEW)));
  }

  /** Whether a round computes a sensitive column, and so may add to what it held before. */
  private static boolean grows(List<Relation> rounds, int column) {
    return rounds.stream()
        .filter(round -> column < round.fields().size())
        .map(round -> round.fields().get(column))
        .anyMatch(field -> field.sensitive() && field.place() == null);
  }

  private Relation unlimited(Select select, Scope scope) {
    if (select.getPivot() != null || select.getUnPivot() != null) {
      throw new Walk.Unsupported();
    } else if (select instanceof PlainSelect plain) {
      return new Projection(walk, this).select(plain, scope);
    } else if (select instanceof ParenthesedSelect inner) {
      return ordered(select, select(inner.getSelect(), scope), scope);
    } else if (select instanceof SetOperationList union) {
      return combine(union, branch(union.getSelects().get(0), scope), scope, branch -> {});
    } else if (select instanceof Values values) {
      return values(rows(values, scope), walk.parsed.span(values));
    } else if (select instanceof TableStatement statement) {
      From from = new From(walk, this, scope);
      from.add(statement.getTable(), null);
      Relation table = from.sources.get(0).relation;
      table.fields().forEach(field -> walk.use(field, field.span()));
      return new Relation(table.fields(), table.rows(), table.records(), Set.of(Trait.STAR));
    }
    throw new Walk.Unsupported();
  }

  /** The parser hangs the LIMIT of a whole set operation on its last branch. */
  private Relation branch(Select select, Scope scope) {
    Relation relation = unlimited(select, with(select.getWithItemsList(), scope));
    return select instanceof PlainSelect plain ? top(plain, relation) : relation;
  }

  private Relation combine(
      SetOperationList union, Relation first, Scope scope, Consumer<Relation> later) {
    Relation all = first;
    for (int i = 1; i < union.getSelects().size(); i++) {
      Relation next = branch(union.getSelects().get(i), scope);
      later.accept(next);
      walk.spend(
          all.fields().stream().mapToLong(f -> 1 + f.carried().size() / 4).sum()
              * (1 + next.fields().size() / 16));
      // EXCEPT and INTERSECT return only rows of their left side.
      if (union.getOperations().get(i - 1) instanceof UnionOp operation) {
        boolean byName =
            Words.fold(operation.toString()).contains("name")
                || Words.fold(operation.toString()).contains("corresponding");
        if (byName) {
          throw new Walk.Unsupported();
        }
        all = all.union(next);
      } else {
        all =
            new Relation(
                all.fields(),
                all.rows(),
                all.records(),
                Sets.difference(all.traits(), Set.of(Trait.WHOLE, Trait.LIMITED)).immutableCopy());
      }
    }
    return ordered(union, paged(union.getSelects().get(union.getSelects().size() - 1), all), scope);
  }

  private Relation ordered(Select select, Relation relation, Scope scope) {
    if (select.getOrderByElements() != null) {
      expressions.all(
          Nodes.among(select.getOrderByElements()),
          scope.child(List.of(new Source("", relation, null, false))));
    }
    return relation;
  }

  List<List<Expr>> rows(Values values, Scope scope) {
    ExpressionList<?> list = values.getExpressions();
    if (list instanceof ParenthesedExpressionList) {
      return List.of(expressions.all(list, scope));
    }
    List<List<Expr>> rows = new ArrayList<>();
    for (Expression row : list) {
      rows.add(
          expressions.all(row instanceof ExpressionList<?> cells ? cells : List.of(row), scope));
    }
    return rows;
  }

  Relation values(List<List<Expr>> rows, Span span) {
    List<List<Expr>> columns = new ArrayList<>();
    for (List<Expr> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        if (i == columns.size()) {
          columns.add(new ArrayList<>());
        }
        columns.get(i).add(row.get(i));
      }
    }
    List<Field> fields =
        columns.stream().map(cells -> Lineage.field("", new Expr.Row(cells), span)).toList();

    boolean multiplies =
        columns.stream().anyMatch(cells -> Projection.multiplies(new Expr.Row(cells)));
    return new Relation(fields, multiplies ? Bounds.NONE : rows.size(), Bounds.NONE, Set.of());
  }

  private Relation limited(Select select, Relation relation) {
    Relation paged =
        paged(select, select instanceof PlainSelect plain ? top(plain, relation) : relation);
    ForClause.ForOption option =
        select.getForClause() == null ? null : select.getForClause().getForOption();
    if (option == null || option == ForClause.ForOption.BROWSE) {
      return paged;
    }
    // FOR XML and FOR JSON pack all rows into one value.
    List<Field> packed = paged.fields().stream().map(field -> field.packed(paged.rows())).toList();
    return new Relation(packed, paged.rows(), paged.records(field -> true), paged.traits());
  }

  private Relation top(PlainSelect select, Relation relation) {
    Top top = select.getTop();
    if (top == null) {
      return relation;
    }
    // The parser does not place the count of a TOP without parentheses.
    long count =
        top.getExpression() instanceof LongValue number
            ? Bounds.limit(List.of(new Value(number.getStringValue(), Literal.Type.NUMBER)))
            : count(top.getExpression());
    return relation.limited(top.isPercentage() || top.isWithTies() ? Bounds.NONE : count);
  }

  private Relation paged(Select select, Relation relation) {
    Fetch fetch = select.getFetch();
    expressions.all(Nodes.among(select.getOffset()), Scope.ROOT);
    if (fetch != null) {
      boolean plain =
          fetch.getFetchParameters().stream()
              .map(Words::fold)
              .noneMatch(word -> word.contains("ties") || word.contains("percent"));
      return relation.limited(
          !plain ? Bounds.NONE : fetch.getExpression() == null ? 1 : count(fetch.getExpression()));
    }
    return select.getLimit() == null ? relation : relation.limited(limit(select.getLimit()));
  }

  long limit(@Nullable Limit limit) {
    return limit == null || limit.getRowCount() == null || limit.getByExpressions() != null
        ? Bounds.NONE
        : count(limit.getRowCount());
  }

  private long count(Expression node) {
    return expressions.of(node, Scope.ROOT) instanceof Expr.Const constant
        ? Bounds.limit(constant.values())
        : Bounds.NONE;
  }
}
