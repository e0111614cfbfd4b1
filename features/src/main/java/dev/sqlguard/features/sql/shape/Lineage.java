package dev.sqlguard.features.sql.shape;

import dev.sqlguard.features.lex.Span;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Predicate;

/** Works out which stored values can be read from an expression. */
final class Lineage {
  private static final Set<String> CENTRES =
      Set.of("sum", "total", "avg", "median", "percentile_cont", "approx_percentile");

  private final Set<Origin> carried = new LinkedHashSet<>();
  private final long inputRows;
  private final Predicate<Expr.Ref> alone;
  private long packs = 1;

  private Lineage(long inputRows, Predicate<Expr.Ref> alone) {
    this.inputRows = inputRows;
    this.alone = alone;
  }

  static Field field(String name, Expr expr, Span span) {
    return field(name, expr, span, Bounds.NONE, ref -> false);
  }

  /**
   * The field that an expression makes.
   *
   * @param inputRows a bound on the rows that an aggregate sees
   * @param alone whether a group holds just one value of a column, so that its sum is that value
   */
  static Field field(String name, Expr expr, Span span, long inputRows, Predicate<Expr.Ref> alone) {
    if (expr instanceof Expr.Ref ref) {
      return ref.field();
    }
    Lineage lineage = new Lineage(inputRows, alone);
    lineage.add(expr, 1, true);
    return new Field(name, lineage.carried, null, lineage.packs, false, span);
  }

  private void add(Expr expr, long times, boolean sure) {
    if (expr instanceof Expr.Ref ref) {
      add(ref.field(), times, sure);
    } else if (expr instanceof Expr.Sub sub && sub.form() != Expr.Sub.Form.EXISTS) {
      long rows = sub.form() == Expr.Sub.Form.ARRAY ? sub.relation().rows() : 1;
      sub.relation().fields().forEach(field -> add(field, Bounds.times(times, rows), sure));
    } else if (expr instanceof Expr.Row row) {
      row.parts().forEach(part -> add(part, times, sure));
    } else if (expr instanceof Expr.Call call) {
      for (Expr argument : call.arguments()) {
        switch (call.kind()) {
          case MEASURE -> {}
          case SUMMARY -> {
            if (isOneValue(call, argument)) {
              add(argument, times, sure);
            }
          }
          case PACK -> add(argument, Bounds.times(times, inputRows), sure);
          case BLUR -> add(argument, times, false);
          default -> add(argument, times, sure);
        }
      }
    }
  }

  /** Whether a sum or an average is of one person's value, and so is that value. */
  private boolean isOneValue(Expr.Call summary, Expr argument) {
    return CENTRES.contains(summary.name())
        && argument.has(part -> part instanceof Expr.Ref ref && alone.test(ref));
  }

  private void add(Field field, long times, boolean sure) {
    field.carried().forEach(origin -> carried.add(sure ? origin : origin.doubted()));
    if (!field.carried().isEmpty()) {
      packs = Math.max(packs, Bounds.times(times, field.packs()));
    }
  }
}
