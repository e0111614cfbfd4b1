package dev.sqlguard.features.sql.shape;

import com.google.common.collect.Iterables;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.RowChange;
import dev.sqlguard.features.sql.RowChange.Breadth;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.OutputClause;
import net.sf.jsqlparser.statement.delete.Delete;
import net.sf.jsqlparser.statement.delete.ParenthesedDelete;
import net.sf.jsqlparser.statement.insert.Insert;
import net.sf.jsqlparser.statement.insert.InsertConflictAction;
import net.sf.jsqlparser.statement.insert.ParenthesedInsert;
import net.sf.jsqlparser.statement.merge.Merge;
import net.sf.jsqlparser.statement.merge.MergeDelete;
import net.sf.jsqlparser.statement.merge.MergeInsert;
import net.sf.jsqlparser.statement.merge.MergeOperation;
import net.sf.jsqlparser.statement.merge.MergeSide;
import net.sf.jsqlparser.statement.merge.MergeUpdate;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.Values;
import net.sf.jsqlparser.statement.update.ParenthesedUpdate;
import net.sf.jsqlparser.statement.update.Update;
import net.sf.jsqlparser.statement.update.UpdateSet;
import net.sf.jsqlparser.statement.upsert.Upsert;
import net.sf.jsqlparser.statement.upsert.UpsertType;
import org.jspecify.annotations.Nullable;

/** Walks INSERT, UPDATE, DELETE and MERGE. Each method returns the rows that come back. */
final class Writes {
  private final Walk walk;
  private final Queries queries;
  private final Expressions expressions;

  Writes(Walk walk, Queries queries) {
    this.walk = walk;
    this.queries = queries;
    expressions = queries.expressions;
  }

  Relation nested(@Nullable Object statement, Scope scope) {
    if (statement instanceof ParenthesedInsert inner) {
      return nested(inner.getInsert(), scope);
    } else if (statement instanceof ParenthesedUpdate inner) {
      return nested(inner.getUpdate(), scope);
    } else if (statement instanceof ParenthesedDelete inner) {
      return nested(inner.getDelete(), scope);
    } else if (statement instanceof Insert insert && !insert.isOracleMultiInsert()) {
      return insert(insert, queries.with(insert.getWithItemsList(), scope));
    } else if (statement instanceof Upsert upsert) {
      return replace(upsert, scope);
    } else if (statement instanceof Update update) {
      return update(update, queries.with(update.getWithItemsList(), scope));
    } else if (statement instanceof Delete delete) {
      return delete(delete, queries.with(delete.getWithItemsList(), scope));
    } else if (statement instanceof Merge merge) {
      return merge(merge, queries.with(merge.getWithItemsList(), scope));
    }
    throw new Walk.Unsupported();
  }

  private Relation insert(Insert insert, Scope outer) {
    Source target = receiver(insert.getTable());
    RowChange added =
        add(target, insert.getColumns(), insert.getSelect(), insert.getSetUpdateSets(), outer);
    Scope scope = outer.child(List.of(target));
    List<UpdateSet> sets = new ArrayList<>(Nodes.list(insert.getDuplicateUpdateSets()));
    InsertConflictAction action = insert.getConflictAction();
    if (action != null) {
      sets.addAll(Nodes.list(action.getUpdateSets()));
      expressions
          .all(Nodes.among(action.getWhereExpression()), scope)
          .forEach(test -> walk.literals.filter(test, ref -> false));
    }
    if (!sets.isEmpty()) {
      List<String> columns =
          assign(sets, List.of(target), scope, Bounds.NONE).getOrDefault(target, List.of());
      change(
          Operation.UPDATE,
          target,
          columns,
          added.breadth() == Breadth.BY_KEY ? Breadth.BY_KEY : Breadth.BY_CONDITION,
          added.maxRows().orElse(Bounds.NONE),
          added.span());
    }
    if (insert.isOverwrite()) {
      change(Operation.DELETE, target, List.of(), Breadth.NO_FILTER, Bounds.NONE, added.span());
    }
    return returned(
        insert.getReturningClause(),
        insert.getOutputClause(),
        scope,
        added.maxRows().orElse(Bounds.NONE),
        false);
  }

  /** REPLACE, and SQLite's INSERT OR ..., of which only OR REPLACE overwrites rows. */
  private Relation replace(Upsert upsert, Scope scope) {
    Source target = receiver(upsert.getTable());
    RowChange added =
        add(target, upsert.getColumns(), upsert.getSelect(), upsert.getUpdateSets(), scope);
    if (upsert.getUpsertType().name().contains("REPLACE")
        || upsert.getUpsertType() == UpsertType.UPSERT) {
      // One new row can collide with a different old row on each unique key.
      long keys = walk.keys.declared(target.tableName()).size();
      change(
          Operation.UPDATE,
          target,
          added.columns(),
          added.breadth() == Breadth.BY_KEY ? Breadth.BY_KEY : Breadth.BY_CONDITION,
          keys == 0 ? Bounds.NONE : Bounds.times(keys, added.maxRows().orElse(Bounds.NONE)),
          added.span());
    }
    return Relation.EMPTY;
  }

  /** The table of an INSERT, which no CTE hides and whose rows are not read. */
  private Source receiver(Table table) {
    Name name = walk.parsed.name(table);
    walk.claimed.set(walk.outline.markTable(walk.outline.indexAt(name.span().start())));
    boolean view =
        walk.catalog.table(name.name()).filter(found -> !found.viewSql().isEmpty()).isPresent();
    Relation relation =
        view
            ? Stored.relation(name, walk)
            : new Relation(
                Stored.fields(name, -1, walk.catalog), Bounds.NONE, Bounds.NONE, Set.of());
    walk.tables.add(name);
    return new Source(walk.alias(table.getAlias(), name.name()), relation, name, false);
  }

  private RowChange add(
      Source target,
      @Nullable List<Column> listed,
      @Nullable Select select,
      @Nullable List<UpdateSet> sets,
      Scope scope) {
    Span span = walk.parsed.tokens().span();
    if (select == null) {
      List<String> columns =
          assign(Nodes.list(sets), List.of(target), scope.child(List.of(target)), 1)
              .getOrDefault(target, List.of());
      return change(Operation.INSERT, target, columns, Breadth.BY_KEY, 1, span);
    }
    List<String> columns = columns(target, listed);
    Relation rows;
    Breadth breadth = Breadth.BY_KEY;
    if (select instanceof Values values) {
      List<List<Expr>> cells = queries.rows(values, scope);
      cells.forEach(row -> assignRow(target, columns, row));
      rows = queries.values(cells, span);
    } else {
      rows = queries.select(select, scope);
      breadth = rows.is(Relation.Trait.WHOLE) ? Breadth.NO_FILTER : Breadth.BY_CONDITION;
      assignSelected(target, columns, select);
    }
    copy(target, rows.renamed(columns));
    return change(Operation.INSERT, target, columns, breadth, rows.rows(), span);
  }

  private List<String> columns(Source target, @Nullable List<Column> listed) {
    if (listed == null) {
      return target.isOpen()
          ? List.of()
          : target.relation.fields().stream().map(Field::name).toList();
    }
    listed.forEach(column -> expressions.of(column, Scope.ROOT.child(List.of(target))));
    listed.forEach(column -> walk.outline.set(walk.lastToken(column), Outline.Role.COLUMN));
    return listed.stream().map(column -> walk.parsed.text(column.getColumnName())).toList();
  }

  private void assignRow(Source target, List<String> columns, List<Expr> row) {
    for (int i = 0; i < row.size(); i++) {
      walk.literals.assigned(
          target.tableName(), i < columns.size() ? columns.get(i) : "", row.get(i));
    }
  }

  /** The constants of {@code INSERT ... SELECT id, 'x'} are assigned too. */
  private void assignSelected(Source target, List<String> columns, Select select) {
    if (select instanceof PlainSelect plain && plain.getSelectItems().size() == columns.size()) {
      for (int i = 0; i < columns.size(); i++) {
        Expression node = plain.getSelectItems().get(i).getExpression();
        if (!(node instanceof Column)
            && !(node instanceof AllColumns)
            && Nodes.beneath(node).isEmpty()) {
          walk.literals.assigned(
              target.tableName(), columns.get(i), expressions.of(node, Scope.ROOT));
        }
      }
    }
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
    assign(
            update.getUpdateSets(),
            targets,
            scope,
            Math.min(limit, cardinality.rows(targets.get(0))))
        .forEach(
            (target, columns) ->
                change(
                    Operation.UPDATE,
                    target,
                    columns,
                    Reach.breadth(target, from, cardinality, walk),
                    Math.min(limit, cardinality.rows(target)),
                    span(update.getWhere())));
    return returned(
        update.getReturningClause(),
        update.getOutputClause(),
        first(targets.get(0), scope),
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
      change(
          Operation.DELETE,
          target,
          List.of(),
          Reach.breadth(target, from, cardinality, walk),
          Math.min(limit, cardinality.rows(target)),
          span(delete.getWhere()));
    }
    return returned(
        delete.getReturningClause(),
        delete.getOutputClause(),
        first(targets.get(0), scope),
        Math.min(limit, cardinality.rows(targets.get(0))),
        cardinality.few(List.of()));
  }

  private Relation merge(Merge merge, Scope outer) {
    From from = new From(walk, queries, outer);
    from.add(merge.getTable(), null);
    from.add(merge.getFromItem(), null);
    Source target = from.sources.get(0);
    Relation feed = Iterables.getLast(from.sources).relation;
    Scope scope = from.scope();
    from.where(merge.getOnCondition(), scope);
    Cardinality cardinality = new Cardinality(from, walk);
    Breadth matched = Reach.breadth(target, from, cardinality, walk);
    Span span = span(merge.getOnCondition());
    for (MergeOperation operation : merge.getOperations()) {
      if (operation instanceof MergeInsert insert) {
        condition(insert.getAndPredicate(), scope);
        List<String> columns = columns(target, insert.getColumns());
        List<Expr> row = expressions.all(Nodes.list(insert.getValues()), scope);
        assignRow(target, columns, row);
        long rows = from.sources.size() == 2 ? feed.rows() : Bounds.NONE;
        copy(
            target,
            new Relation(
                    row.isEmpty() ? feed.fields() : queries.values(List.of(row), span).fields(),
                    rows,
                    Bounds.NONE,
                    Set.of())
                .renamed(columns));
        change(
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
            assign(update.getUpdateSets(), List.of(target), scope, rows)
                .getOrDefault(target, List.of());
        change(
            Operation.UPDATE,
            target,
            columns,
            unmatched || (narrowed && matched.everyRow()) ? Breadth.BY_CONDITION : matched,
            rows,
            span);
      } else if (operation instanceof MergeDelete delete) {
        boolean unmatched = delete.getSide() == MergeSide.SOURCE;
        boolean narrowed = condition(delete.getAndPredicate(), scope);
        change(
            Operation.DELETE,
            target,
            List.of(),
            unmatched || (narrowed && matched.everyRow()) ? Breadth.BY_CONDITION : matched,
            unmatched ? Bounds.NONE : cardinality.rows(target),
            span);
      }
    }
    return returned(
        merge.getReturningClause(),
        merge.getOutputClause(),
        first(target, scope),
        Bounds.NONE,
        false);
  }

  /** Reads the AND of a MERGE branch; returns whether it looks at any column. */
  private boolean condition(@Nullable Expression node, Scope scope) {
    List<Expr> tests = expressions.all(Nodes.among(node), scope);
    tests.forEach(test -> walk.literals.filter(test, ref -> false));
    return tests.stream().anyMatch(test -> Truth.uses(test, ref -> true));
  }

  /** Reads SET clauses; returns the columns assigned in each target. */
  private Map<Source, List<String>> assign(
      List<UpdateSet> sets, List<Source> targets, Scope scope, long rows) {
    Map<Source, List<String>> assigned = new LinkedHashMap<>();
    Map<Source, List<Field>> copies = new LinkedHashMap<>();
    for (UpdateSet set : sets) {
      List<Expr> values = expressions.all(set.getValues(), scope);
      for (int i = 0; i < set.getColumns().size(); i++) {
        Column column = set.getColumns().get(i);
        Source target =
            expressions.of(column, Scope.ROOT.child(targets)) instanceof Expr.Ref ref
                    && ref.source() != null
                ? ref.source()
                : targets.get(0);
        walk.outline.set(walk.lastToken(column), Outline.Role.COLUMN);
        String name = walk.parsed.text(column.getColumnName());
        Expr value =
            values.size() == set.getColumns().size() ? values.get(i) : new Expr.Row(values);
        walk.literals.assigned(target.tableName(), name, value);
        assigned.computeIfAbsent(target, unused -> new ArrayList<>()).add(name);
        Field field = Lineage.field(name, value, walk.parsed.span(column));
        // Recomputing a column from itself moves nothing.
        if (field.carried().stream()
            .anyMatch(
                o ->
                    !o.table().equalsIgnoreCase(target.tableName())
                        || (o.rating().sensitive() && !o.column().equalsIgnoreCase(name)))) {
          copies.computeIfAbsent(target, unused -> new ArrayList<>()).add(field.renamed(name));
        }
      }
    }
    copies.forEach(
        (target, fields) -> copy(target, new Relation(fields, rows, Bounds.NONE, Set.of())));
    return assigned;
  }

  private void copy(Source target, Relation rows) {
    if (rows.fields().stream().anyMatch(field -> !field.carried().isEmpty())) {
      walk.copied.add(new Walk.Copy(target.tableName(), rows));
    }
  }

  /** Lets {@code inserted.c}, {@code old.c} and the like find the target. */
  private static Scope first(Source target, Scope scope) {
    List<Source> images =
        Stream.of("inserted", "deleted", "old", "new")
            .map(alias -> new Source(alias, target.relation, target.table, false))
            .toList();
    return Scope.ROOT.child(images).child(scope.sources());
  }

  private Relation returned(
      @Nullable List<SelectItem<?>> returning,
      @Nullable OutputClause output,
      Scope scope,
      long rows,
      boolean few) {
    List<SelectItem<?>> items = output == null ? returning : output.getSelectItemList();
    if (items == null) {
      return Relation.EMPTY;
    }
    Set<Relation.Trait> traits = new HashSet<>(few ? Set.of(Relation.Trait.FEW) : Set.of());
    if (items.stream().anyMatch(item -> item.getExpression() instanceof AllColumns)) {
      traits.add(Relation.Trait.STAR);
    }
    return new Relation(
        new Projection(walk, queries).returning(items, scope), rows, Bounds.NONE, traits);
  }

  private RowChange change(
      Operation operation,
      Source target,
      List<String> columns,
      Breadth breadth,
      long rows,
      Span span) {
    Set<String> beneath = new LinkedHashSet<>();
    target.relation.fields().stream()
        .map(Field::place)
        .filter(Objects::nonNull)
        .forEach(place -> beneath.add(place.table()));
    Name table = target.table;
    if (table == null) {
      // SQL Server writes through a CTE to the table beneath it.
      table =
          walk.tables.stream()
              .filter(name -> beneath.contains(name.name()))
              .findFirst()
              .orElseThrow(Walk.Unsupported::new);
    }
    walk.catalog.table(table.name()).ifPresent(found -> beneath.addAll(found.sources()));
    RowChange change =
        new RowChange(
            operation,
            table,
            List.copyOf(columns),
            breadth,
            Bounds.optional(rows),
            Reach.alsoChanges(table.name(), operation, columns, beneath, walk.catalog),
            span);
    walk.changes.add(change);
    return change;
  }

  /** The condition of a WHERE or ON, which the parser does not always place. */
  private Span span(@Nullable Expression condition) {
    return condition == null
        ? walk.parsed.tokens().span()
        : Sketch.conditionSpan(walk.outline, walk.parsed.span(condition));
  }
}
