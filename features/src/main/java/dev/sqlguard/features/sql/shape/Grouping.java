package dev.sqlguard.features.sql.shape;

import dev.sqlguard.features.catalog.Sensitivity;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import net.sf.jsqlparser.statement.select.GroupByElement;
import net.sf.jsqlparser.statement.select.PlainSelect;

/** Reads GROUP BY and aggregates. */
final class Grouping {
  private Grouping() {}

  /** Replaces a position or an alias in GROUP BY with the expression that it stands for. */
  static Expr grouped(Expr key, List<Projection.Item> items) {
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
          .map(Projection.Item::expr)
          .orElse(key);
    }
    return key;
  }

  static long groups(PlainSelect select, List<Expr> keys, Cardinality cardinality, From from) {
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
  static boolean aggregates(Expr expr, From from) {
    return expr.has(
        part ->
            part instanceof Expr.Call call
                && call.aggregates()
                && (call.has(p -> p instanceof Expr.Ref ref && from.owns(ref))
                    || !call.has(p -> p instanceof Expr.Ref || p instanceof Expr.Sub)));
  }

  static boolean summarises(Expr expr, List<Expr> groups) {
    if (expr instanceof Expr.Call call && call.aggregates()) {
      return true;
    } else if (expr instanceof Expr.Ref ref) {
      return groups.stream()
          .anyMatch(key -> key.has(part -> part instanceof Expr.Ref other && other.same(ref)));
    } else if (expr instanceof Expr.Sub sub) {
      return sub.relation().is(Relation.Trait.AGGREGATED);
    }
    return expr.parts().stream().allMatch(part -> summarises(part, groups));
  }

  static boolean passesOnAggregates(List<Projection.Item> items, From from) {
    return from.sources.isEmpty()
        ? items.stream().anyMatch(i -> i.expr().has(Expr.Sub.class::isInstance))
            && items.stream().allMatch(i -> summarises(i.expr(), List.of()))
        : from.sources.stream().allMatch(source -> source.relation.is(Relation.Trait.AGGREGATED));
  }

  /** Whether each group is one row of the table of a sensitive column. */
  static boolean groupedByKey(Expr.Ref ref, List<Expr> groups, Keys keys) {
    return ref.field().sensitive()
        && groups.stream()
            .anyMatch(
                key ->
                    key instanceof Expr.Ref other
                        && Objects.equals(other.source(), ref.source())
                        && other.field().place() != null
                        && keys.own(other.field().place().table(), other.field().place().column()));
  }

  /**
   * Doubts the personal values of a table of statistics, such as a count for each diagnosis or the
   * top salary of each team, unless a value or a group singles someone out.
   */
  static List<Field> anonymised(List<Field> fields, List<Expr> groups, Keys keys) {
    boolean singlesOut =
        groups.stream()
            .anyMatch(
                key ->
                    key.has(part -> part instanceof Expr.Ref ref && identifies(ref.field(), keys)));
    if (singlesOut) {
      return fields;
    }
    List<Field> doubted = new ArrayList<>();
    for (Field field : fields) {
      Set<Origin> carried = new LinkedHashSet<>();
      field
          .carried()
          .forEach(origin -> carried.add(identifies(origin) ? origin : origin.doubted()));
      doubted.add(
          new Field(
              field.name(), carried, field.place(), field.packs(), field.aliased(), field.span()));
    }
    return doubted;
  }

  private static boolean identifies(Field field, Keys keys) {
    return field.carried().stream()
        .anyMatch(
            origin ->
                origin.rating().sensitive()
                    ? identifies(origin)
                    : keys.ofPeople(origin.table())
                        ? keys.picksFew(origin.table(), origin.column())
                        : keys.pointsAtPerson(origin.column()));
  }

  private static boolean identifies(Origin origin) {
    return origin.rating().sensitivity() == Sensitivity.SECRET
        || origin.column().equals("*")
        || Keys.handle(origin.column())
        || Keys.idLike(origin.column())
        || Words.singulars(origin.column()).stream()
            .anyMatch(Set.of("address", "addr", "street", "account", "card", "ip")::contains);
  }
}
