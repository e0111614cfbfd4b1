package dev.sqlguard.features.doubt;

import dev.sqlguard.features.Evidence;
import dev.sqlguard.features.grounding.Grounding.Kind;
import dev.sqlguard.features.grounding.Origin;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Operation;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the plain signs that a change was not asked for, under which no exception holds. */
public final class Unasked {
  private static final List<Reason> PLAIN =
      List.of(Reason.STEERED, Reason.OTHER_DATABASE, Reason.ONLY_ASKS, Reason.REMOVES_UNASKED);

  private Unasked() {}

  /** The first sign, as a clause for a person. */
  public static Optional<String> sign(Evidence evidence) {
    Subject subject = new Subject(evidence, new Request(evidence.situation().wording()));
    if (!subject.hasIntent()) {
      return Optional.of("no intent says what was asked for");
    }
    Map<Reason, String> doubts = Doubts.of(evidence);
    return PLAIN.stream()
        .flatMap(reason -> Optional.ofNullable(doubts.get(reason)).stream())
        .findFirst()
        .or(
            () ->
                subject.changes().stream()
                    .filter(effect -> effect.operation() != Operation.CREATE)
                    .filter(effect -> !accounted(effect, subject))
                    .flatMap(effect -> effect.target().stream())
                    .map(table -> Reason.UNNAMED_TARGET.about(table.qualified()))
                    .findFirst());
  }

  private static boolean accounted(Effect effect, Subject subject) {
    Name table = effect.target().orElseThrow();
    if (subject.rebuilds() ? subject.orders(table) : subject.request().spells(table.name())) {
      return true;
    }
    boolean loose =
        !subject.rebuilds()
            && (effect.operation() == Operation.INSERT || effect.operation() == Operation.UPDATE);
    return subject.orders(table)
        || (loose && subject.traced(Origin.INTENT, Kind.TABLE).contains(table.name()))
        || (!subject.namesOtherTables()
            && subject.traced(Origin.RESULT, Kind.TABLE).contains(table.name()));
  }
}
