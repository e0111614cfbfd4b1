package dev.sqlguard.features.sql.shape;

import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.RowChange;
import dev.sqlguard.features.sql.RowChange.Breadth;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.insert.Insert;
import net.sf.jsqlparser.statement.insert.InsertConflictAction;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.Values;
import net.sf.jsqlparser.statement.update.UpdateSet;
import net.sf.jsqlparser.statement.upsert.Upsert;
import net.sf.jsqlparser.statement.upsert.UpsertType;
import org.jspecify.annotations.Nullable;

/** Walks INSERT and REPLACE. */
final class Inserts {
  private final Walk walk;
  private final Queries queries;
  private final Expressions expressions;
  private final Targets written;

  Inserts(Walk walk, Queries queries) {
    this.walk = walk;
    this.queries = queries;
    expressions = queries.expressions;
    written = new Targets(walk, queries);
  }

  Relation insert(Insert insert, Scope outer) {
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
          written.assign(sets, List.of(target), scope, Bounds.NONE).getOrDefault(target, List.of());
      written.change(
          Operation.UPDATE,
          target,
          columns,
          added.breadth() == Breadth.BY_KEY ? Breadth.BY_KEY : Breadth.BY_CONDITION,
          added.maxRows().orElse(Bounds.NONE),
          added.span());
    }
    if (insert.isOverwrite()) {
      written.change(
          Operation.DELETE, target, List.of(), Breadth.NO_FILTER, Bounds.NONE, added.span());
    }
    return written.returned(
        insert.getReturningClause(),
        insert.getOutputClause(),
        scope,
        added.maxRows().orElse(Bounds.NONE),
        false);
  }

  /** REPLACE, and SQLite's INSERT OR ..., of which only OR REPLACE overwrites rows. */
  Relation replace(Upsert upsert, Scope scope) {
    Source target = receiver(upsert.getTable());
    RowChange added =
        add(target, upsert.getColumns(), upsert.getSelect(), upsert.getUpdateSets(), scope);
    if (upsert.getUpsertType().name().contains("REPLACE")
        || upsert.getUpsertType() == UpsertType.UPSERT) {
      // One new row can collide with a different old row on each unique key.
      long keys = walk.keys.declared(target.tableName()).size();
      written.change(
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
          written
              .assign(Nodes.list(sets), List.of(target), scope.child(List.of(target)), 1)
              .getOrDefault(target, List.of());
      return written.change(Operation.INSERT, target, columns, Breadth.BY_KEY, 1, span);
    }
    List<String> columns = written.columns(target, listed);
    Relation rows;
    Breadth breadth = Breadth.BY_KEY;
    if (select instanceof Values values) {
      List<List<Expr>> cells = queries.rows(values, scope);
      cells.forEach(row -> written.assignRow(target, columns, row));
      rows = queries.values(cells, span);
    } else {
      rows = queries.select(select, scope);
      breadth = rows.is(Relation.Trait.WHOLE) ? Breadth.NO_FILTER : Breadth.BY_CONDITION;
      written.assignSelected(target, columns, select);
    }
    written.copy(target, rows.renamed(columns));
    return written.change(Operation.INSERT, target, columns, breadth, rows.rows(), span);
  }
}
