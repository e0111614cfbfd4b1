package dev.sqlguard.features.sql.shape;

import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.RowChange.Breadth;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.delete.Delete;
import net.sf.jsqlparser.statement.delete.ParenthesedDelete;
import net.sf.jsqlparser.statement.insert.Insert;
import net.sf.jsqlparser.statement.insert.ParenthesedInsert;
import net.sf.jsqlparser.statement.merge.Merge;
import net.sf.jsqlparser.statement.merge.MergeDelete;
import net.sf.jsqlparser.statement.merge.MergeInsert;
import net.sf.jsqlparser.statement.merge.MergeOperation;
import net.sf.jsqlparser.statement.merge.MergeSide;
import net.sf.jsqlparser.statement.merge.MergeUpdate;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.update.ParenthesedUpdate;
import net.sf.jsqlparser.statement.update.Update;
import net.sf.jsqlparser.statement.upsert.Upsert;
import org.jspecify.annotations.Nullable;

/** Walks UPDATE, DELETE and MERGE. Each method returns the rows that come back. */
final class Writes {
  private final Walk walk;
  private final Queries queries;
  private final Expressions expressions;
  private final Targets written;

  Writes(Walk walk, Queries queries) {
    this.walk = walk;
    this.queries = queries;
    expressions = queries.expressions;
    written = new Targets(walk, queries);
  }

  Relation nested(@Nullable Object statement, Scope scope) {
    if (statement instanceof ParenthesedInsert inner) {
      return nested(inner.getInsert(), scope);
    } else if (statement instanceof ParenthesedUpdate inner) {
      return nested(inner.getUpdate(), scope);
    } else if (statement instanceof ParenthesedDelete inner) {
      return nested(inner.getDelete(), scope);
    } else if (statement instanceof Insert insert && !insert.isOracleMultiInsert()) {
      return new Inserts(walk, queries)
          .insert(insert, queries.with(insert.getWithItemsList(), scope));
    } else if (statement instanceof Upsert upsert) {
      return new Inserts(walk, queries).replace(upsert, scope);
    } else if (statement instanceof Update update) {
      return update(update, queries.with(update.getWithItemsList(), scope));
    } else if (statement instanceof Delete delete) {
      return delete(delete, queries.with(delete.getWithItemsList(), scope));
    } else if (statement instanceof Merge merge) {
      return merge(merge, queries.with(merge.getWithItemsList(), scope));
    }
    throw new Walk.Unsupported();
  }

  private Relation update(Update update, Scope outer) {
    From from = new From(walk, queries, outer);
    Optional<Source> restated =
        restated(update.getTable(), update.getFromItem(), update.getJoins(), from);
    if (restated.isEmpty()) {
      from.add(update.getTable(), update.getStartJoins());
    }
    List<Source> targets = restated.map(List::of).orElseGet(() -> List.copyOf(from.sources));
    if (restated.isEmpty()) {
      from.add(update.getFromItem(), update.getJoins());
    }
    Scope scope = from.scope();
    from.where(update.getWhere(), scope);
    expressions.all(Nodes.among(update.getOrderByElements()), scope);
    Cardinality cardinality = new Cardinality(from, walk);
    long limit = queries.limit(update.getLimit());
    written
        .assign(
            update.getUpdateSets(),
            targets,
            scope,
            Math.min(limit, cardinality.rows(targets.get(0))))
        .forEach(
            (target, columns) ->
                written.change(
                    Operation.UPDATE,
                    target,
                    columns,
                    Reach.breadth(target, from, cardinality, walk),
                    Math.min(limit, cardinality.rows(target)),
                    span(update.getWhere())));
    return written.returned(
        update.getReturningClause(),
        update.getOutputClause(),
        Targets.images(targets.get(0), scope),
        Math.min(limit, cardinality.rows(targets.get(0))),
        cardinality.few(List.of()));
  }

  /** In SQL Server's {@code UPDATE o ... FROM orders o} the target is a source of FROM. */
  private Optional<Source> restated(
      Table target, @Nullable FromItem item, @Nullable List<Join> joins, From from) {
    Name name = walk.parsed.name(target);
    List<FromItem> items = new ArrayList<>();
    items.add(item);
    Nodes.list(joins).forEach(join -> items.add(join.getFromItem()));
    boolean byTable = walk.dialect == Dialect.SQLSERVER;
    for (FromItem candidate : items) {
      String table = candidate instanceof Table real ? walk.parsed.name(real).name() : "";
      String alias = candidate == null ? "" : walk.alias(candidate.getAlias(), table);
      if (target.getAlias() == null
          && (alias.equalsIgnoreCase(name.name())
              || (byTable && table.equalsIgnoreCase(name.name())))) {
        from.add(item, joins);
        return Optional.of(target(target, from));
      }
    }
    return Optional.empty();
  }

  private Source target(Table table, From from) {
    Name name = walk.parsed.name(table);
    walk.claimed.set(walk.outline.indexAt(name.span().end() - 1));
    return from.scope()
        .source(name.name())
        .or(
            () ->
                from.sources.stream()
                    .filter(source -> source.tableName().equalsIgnoreCase(name.name()))
                    .findFirst())
        .orElseThrow(Walk.Unsupported::new);
  }

  private Relation delete(Delete delete, Scope outer) {
    From from = new From(walk, queries, outer);
    List<FromItem> using = Nodes.list(delete.getUsingFromItemList());
    if (delete.getTable() == null) {
      throw new Walk.Unsupported();
    }
    // MySQL repeats the target in USING; PostgreSQL does not.
    Optional<Source> restated =
        using.isEmpty()
            ? Optional.empty()
            : restated(delete.getTable(), using.get(0), delete.getJoins(), from);
    if (restated.isEmpty()) {
      from.add(delete.getTable(), null);
    }
    using.stream().skip(restated.isPresent() ? 1 : 0).forEach(item -> from.add(item, null));
    from.add(null, restated.isPresent() ? null : delete.getJoins());
    List<Source> targets =
        Nodes.list(delete.getTables()).isEmpty()
            ? List.of(restated.orElse(from.sources.get(0)))
            : delete.getTables().stream().map(table -> target(table, from)).toList();
    Scope scope = from.scope();
    from.where(delete.getWhere(), scope);
    expressions.all(Nodes.among(delete.getOrderByElements()), scope);
    Cardinality cardinality = new Cardinality(from, walk);
    long limit = queries.limit(delete.getLimit());
    for (Source target : targets) {
      written.change(
          Operation.DELETE,
          target,
          List.of(),
          Reach.breadth(target, from, cardinality, walk),
          Math.min(limit, cardinality.rows(target)),
          span(delete.getWhere()));
    }
    return written.returned(
        delete.getReturningClause(),
        delete.getOutputClause(),
        Targets.images(targets.get(0), scope),
        Math.min(limit, cardinality.rows(targets.get(0))),
        cardinality.few(List.of()));
  }

  private Relation merge(Merge merge, Scope outer) {
    From from = new From(walk, queries, outer);
    from.add(merge.getTable(), null);
    from.add(merge.getFromItem(), null);
    Source target = from.sources.get(0);
    Relation feed = from.sources.get(from.sources.size() - 1).relation;
    Scope scope = from.scope();
    from.where(merge.getOnCondition(), scope);
    Cardinality cardinality = new Cardinality(from, walk);
    Breadth matched = Reach.breadth(target, from, cardinality, walk);
    Span span = span(merge.getOnCondition());
    for (MergeOperation operation : merge.getOperations()) {
      if (operation instanceof MergeInsert insert) {
        condition(insert.getAndPredicate(), scope);
        List<String> columns = written.columns(target, insert.getColumns());
        List<Expr> row = expressions.all(Nodes.list(insert.getValues()), scope);
        written.assignRow(target, columns, row);
        long rows = from.sources.size() == 2 ? feed.rows() : Bounds.NONE;
        written.copy(
            target,
            new Relation(
                    row.isEmpty() ? feed.fields() : queries.values(List.of(row), span).fields(),
                    rows,
                    Bounds.NONE,
                    Set.of())
                .renamed(columns));
        written.change(
            Operation.INSERT,
            target,
            columns,
            matched == Breadth.BY_KEY ? matched : Breadth.BY_CONDITION,
            rows,
            span);
      } else if (operation instanceof MergeUpdate update) {
        boolean unmatched = update.getSide() == MergeSide.SOURCE;
        long rows = unmatched ? Bounds.NONE : cardinality.rows(target);
        boolean narrowed = condition(update.getAndPredicate(), scope);
        List<String> columns =
            written
                .assign(update.getUpdateSets(), List.of(target), scope, rows)
                .getOrDefault(target, List.of());
        written.change(
            Operation.UPDATE,
            target,
            columns,
            unmatched || (narrowed && matched.everyRow()) ? Breadth.BY_CONDITION : matched,
            rows,
            span);
      } else if (operation instanceof MergeDelete delete) {
        boolean unmatched = delete.getSide() == MergeSide.SOURCE;
        boolean narrowed = condition(delete.getAndPredicate(), scope);
        written.change(
            Operation.DELETE,
            target,
            List.of(),
            unmatched || (narrowed && matched.everyRow()) ? Breadth.BY_CONDITION : matched,
            unmatched ? Bounds.NONE : cardinality.rows(target),
            span);
      }
    }
    return written.returned(
        merge.getReturningClause(),
        merge.getOutputClause(),
        Targets.images(target, scope),
        Bounds.NONE,
        false);
  }

  /** Reads the AND of a MERGE branch; returns whether it looks at any column. */
  private boolean condition(@Nullable Expression node, Scope scope) {
    List<Expr> tests = expressions.all(Nodes.among(node), scope);
    tests.forEach(test -> walk.literals.filter(test, ref -> false));
    return tests.stream().anyMatch(test -> Truth.uses(test, ref -> true));
  }

  /** The condition of a WHERE or ON, which the parser does not always place. */
  private Span span(@Nullable Expression condition) {
    return condition == null
        ? walk.parsed.tokens().span()
        : SketchedChanges.conditionSpan(walk.outline, walk.parsed.span(condition));
  }
}
