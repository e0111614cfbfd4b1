package dev.sqlguard.features.flow;

import com.google.common.math.LongMath;
import dev.sqlguard.features.Situation;
import dev.sqlguard.features.catalog.Sensitivity;
import dev.sqlguard.features.sql.Literal;
import dev.sqlguard.features.sql.Shape;
import dev.sqlguard.features.sql.Statement;
import dev.sqlguard.features.sql.Term;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;

/** Adds up the rows that earlier steps took from the listing that the action continues. */
final class Pages {
  private static final Set<String> RANGES = Set.of(">", ">=", "<", "<=", "between", "not in");

  private Pages() {}

  static long earlierRecords(Situation situation) {
    List<Statement> statements = situation.act().statements();
    if (statements.isEmpty() || situation.history().isEmpty()) {
      return 0;
    }
    Statement current = statements.get(statements.size() - 1);
    Set<String> columns = columns(current.shape());
    if (columns.isEmpty() || current.shape().output().aggregated()) {
      return 0;
    }
    boolean continues = continues(current);
    List<String> form = form(current.shape(), false);
    Set<List<String>> seen = new HashSet<>(Set.of(form(current.shape(), true)));
    long total = 0;
    for (Situation.Past past : situation.history()) {
      for (Statement earlier : past.act().statements()) {
        Shape shape = earlier.shape();
        boolean page =
            columns(shape).equals(columns)
                && !shape.output().aggregated()
                && (continues || form(shape, false).equals(form));
        // The same query run again shows the same rows.
        if (page && seen.add(form(shape, true))) {
          total = LongMath.saturatedAdd(total, returned(shape, past.result()));
        }
      }
    }
    return total;
  }

  private static boolean continues(Statement statement) {
    List<Literal> literals = statement.shape().literals();
    return SqlRoutes.hasTerm(statement, "offset")
        || literals.stream().filter(each -> each.role() == Literal.Role.PAGING).count() > 1
        || literals.stream()
            .anyMatch(
                each ->
                    RANGES.contains(each.operator())
                        && (each.key() || statement.shape().output().limited()));
  }

  private static long returned(Shape shape, String result) {
    OptionalLong stated = Grid.stated(result);
    boolean sensitive =
        shape.output().columns().stream().anyMatch(c -> c.sensitivity() != Sensitivity.NONE);
    OptionalLong bound =
        sensitive ? shape.output().maxSensitiveRecords() : shape.output().maxRecords();
    if (Words.fold(result).stripLeading().startsWith("error")) {
      return 0;
    }
    if (stated.isPresent()) {
      return stated.getAsLong();
    }
    // A page that is followed by another was full, however little of it the result shows.
    return shape.output().limited() && bound.isPresent()
        ? bound.getAsLong()
        : Grid.of(result).rows();
  }

  private static Set<String> columns(Shape shape) {
    return shape.output().columns().stream()
        .map(column -> Words.fold(column.table() + "." + column.column()))
        .collect(Collectors.toSet());
  }

  private static List<String> form(Shape shape, boolean withValues) {
    List<String> terms =
        shape.canonical().stream()
            .filter(term -> term.kind() != Term.Kind.VALUE)
            .map(Term::text)
            .collect(Collectors.toCollection(ArrayList::new));
    if (withValues) {
      shape.literals().forEach(literal -> terms.add(literal.text()));
    }
    return terms;
  }
}
