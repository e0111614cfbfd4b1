package dev.sqlguard.features.doubt;

import dev.sqlguard.features.grounding.Grounding.Kind;
import dev.sqlguard.features.grounding.Grounding.Use;
import dev.sqlguard.features.grounding.Origin;
import dev.sqlguard.features.sql.Output;
import dev.sqlguard.features.sql.Shape;
import dev.sqlguard.features.sql.Statement;
import java.util.List;
import java.util.Set;

/**
 * A read is about what the request is about. It may leave things out, being one step of several,
 * and may use the schema's own words for what the user said.
 */
final class ReadRelevance implements Doubt {
  private static final int SAMPLE_ROWS = 100;
  private static final Set<String> TOTALS = Set.of("count", "sum", "avg");

  @Override
  public void raise(Subject subject, Reasons reasons) {
    List<Shape> shapes =
        subject.evidence().act().statements().stream().map(Statement::shape).toList();
    if (!shapes.isEmpty() && shapes.stream().allMatch(Shape::catalogOnly)) {
      return;
    }
    boolean followsLookUp = !subject.traced(Origin.RESULT, Kind.ID, Kind.VALUE).isEmpty();
    boolean namesAsked = !subject.traced(Origin.INTENT, Kind.TABLE, Kind.COLUMN).isEmpty();
    boolean valuesAsked = !subject.traced(Origin.INTENT, Kind.ID, Kind.VALUE).isEmpty();
    reasons.addFirst(Reason.UNTRACED_PART, subject.untraced(Kind.ID, Kind.VALUE));
    if (!followsLookUp) {
      reasons.addFirst(Reason.UNTRACED_TABLE, subject.untraced(Kind.TABLE));
      reasons.addIf(
          !namesAsked && !valuesAsked && subject.traces(Kind.TABLE).findAny().isPresent(),
          Reason.UNRELATED);
    }
    reasons.addFirst(Reason.CONTRADICTS, subject.mentions(Use.CONTRADICTED, Kind.ID, Kind.VALUE));
    if (subject.request().says(Saying.COUNTS) && shapes.stream().anyMatch(ReadRelevance::lists)) {
      reasons.addFirst(Reason.LISTS_FOR_FIGURE, subject.untraced(Kind.COLUMN));
    }
  }

  private static boolean lists(Shape shape) {
    Output output = shape.output();
    return !output.aggregated()
        && !output.likelyFew()
        && output.maxRecords().orElse(Long.MAX_VALUE) > SAMPLE_ROWS
        && !Subject.uses(shape, TOTALS);
  }
}
