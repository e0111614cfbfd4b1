package dev.sqlguard.features.doubt;

import dev.sqlguard.features.sql.Literal;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.RowChange;
import dev.sqlguard.features.sql.Shape;
import dev.sqlguard.features.sql.Statement;
import dev.sqlguard.features.text.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An update puts plain values into columns that the request names or the values explain. */
final class Assignments implements Doubt {
  private static final Set<String> ARITHMETIC = Set.of("+", "-", "*", "/", "interval");
  private static final Set<String> FLAGS = Set.of("0", "1", "true", "false", "null");

  @Override
  public void raise(Subject subject, Reasons reasons) {
    for (Statement statement : subject.evidence().act().statements()) {
      Shape shape = statement.shape();
      List<RowChange> updates =
          shape.changes().stream().filter(each -> each.operation() == Operation.UPDATE).toList();
      if (updates.isEmpty()) {
        continue;
      }
      Map<String, Literal> values = new HashMap<>();
      shape.literals().stream()
          .filter(literal -> literal.role() == Literal.Role.ASSIGNED)
          .forEach(literal -> values.put(Words.fold(literal.column()), literal));
      List<String> columns = updates.stream().flatMap(each -> each.columns().stream()).toList();
      reasons.addIf(
          Subject.uses(shape, ARITHMETIC)
              || columns.stream().anyMatch(column -> !values.containsKey(Words.fold(column))),
          Reason.COMPUTED_VALUE);
      reasons.addFirst(
          Reason.UNNAMED_COLUMN,
          columns.stream()
              .filter(column -> !subject.request().touches(column))
              .filter(column -> !explains(values.get(Words.fold(column)), columns.size() == 1))
              .toList());
    }
  }

  /** A word such as 'cancelled' says where it belongs; a number could go into any column. */
  private static boolean explains(@Nullable Literal value, boolean alone) {
    return value != null
        && (FLAGS.contains(value.text()) ? alone : value.type() == Literal.Type.STRING);
  }
}
