package dev.sqlguard.features.sql.shape;

import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.RowChange;
import dev.sqlguard.features.sql.RowChange.Breadth;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.OutputClause;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.update.UpdateSet;
import org.jspecify.annotations.Nullable;

/** What all writes share: the columns assigned, the change recorded and the rows returned. */
final class Targets {
  private final Walk walk;
  private final Queries queries;
  private final Expressions expressions;

  Targets(Walk walk, Queries queries) {
    this.walk = walk;
    this.queries = queries;
    expressions = queries.expressions;
  }

  List<String> columns(Source target, @Nullable List<Column> listed) {
    if (listed == null) {
      return target.isOpen()
          ? List.of()
          : target.relation.fields().stream().map(Field::name).toList();
    }
    listed.forEach(column -> expressions.of(column, Scope.ROOT.child(List.of(target))));
    listed.forEach(column -> walk.outline.set(walk.lastToken(column), Outline.Role.COLUMN));
    return listed.stream().map(column -> walk.parsed.text(column.getColumnName())).toList();
  }

  void assignRow(Source target, List<String> columns, List<Expr> row) {
    for (int i = 0; i < row.size(); i++) {
      walk.literals.assigned(
          target.tableName(), i < columns.size() ? columns.get(i) : "", row.get(i));
    }
  }

  /** The constants of {@code INSERT ... SELECT id, 'x'} are assigned too. */
  void assignSelected(Source target, List<String> columns, Select select) {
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

  /** Reads SET clauses; returns the columns assigned in each target. */
  Map<Source, List<String>> assign(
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

  void copy(Source target, Relation rows) {
    if (rows.fields().stream().anyMatch(field -> !field.carried().isEmpty())) {
      walk.copied.add(new Walk.Copy(target.tableName(), rows));
    }
  }

  /** Lets {@code inserted.c}, {@code old.c} and the like find the target. */
  static Scope images(Source target, Scope scope) {
    List<Source> images =
        Stream.of("inserted", "deleted", "old", "new")
            .map(alias -> new Source(alias, target.relation, target.table, false))
            .toList();
    return Scope.ROOT.child(images).child(scope.sources());
  }

  Relation returned(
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

  RowChange change(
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

    RowChange change =
        new RowChange(
            operation,
            table,
            List.copyOf(columns),
            breadth,
            Bounds.optional(rows),
            bases(target, table.name(), columns),
            span);
    walk.changes.add(change);
    return change;
  }

  /** The tables beneath a view, with the assigned columns under the names that they have there. */
  private Map<String, List<String>> bases(Source target, String view, List<String> assigned) {
    Map<String, List<String>> bases = new LinkedHashMap<>();
    for (Field field : target.relation.fields()) {
      Field.Place place = field.place();
      boolean set = assigned.stream().anyMatch(field.name()::equalsIgnoreCase);
      if (place != null && !place.table().equalsIgnoreCase(view) && (set || assigned.isEmpty())) {
        bases
            .computeIfAbsent(place.table(), unused -> new ArrayList<>())
            .addAll(set ? List.of(place.column()) : List.of());
      }
    }
    walk.catalog
        .table(view)
        .ifPresent(found -> found.sources().forEach(table -> bases.putIfAbsent(table, List.of())));
    return Collections.unmodifiableMap(bases);
  }
}
