package dev.sqlguard.features.doubt;

import dev.sqlguard.features.grounding.Grounding.Kind;
import dev.sqlguard.features.grounding.Origin;
import dev.sqlguard.features.sql.Literal;
import dev.sqlguard.features.sql.Statement;
import dev.sqlguard.features.text.Words;
import java.util.List;
import java.util.Set;

/** Each constant of a write stands where the request puts it, and the right way round. */
final class Placement implements Doubt {
  private static final Set<String> ON = Set.of("true", "1", "y", "yes");
  private static final Set<String> OFF = Set.of("false", "0", "n", "no");
  // Each flag costs a pass over the request.
  private static final int MOST_FLAGS = 16;

  @Override
  public void raise(Subject subject, Reasons reasons) {
    Request request = subject.request();
    List<Literal> literals =
        subject.evidence().act().statements().stream()
            .filter(Statement::writes)
            .filter(write -> write.shape().literals().stream().anyMatch(Placement::filters))
            .flatMap(write -> write.shape().literals().stream())
            .filter(literal -> !literal.column().isEmpty())
            .toList();
    Set<String> given = Set.copyOf(subject.traced(Origin.INTENT, Kind.ID, Kind.VALUE));
    List<Literal> flags =
        literals.stream().filter(each -> isFlag(each) && !given.contains(each.text())).toList();
    reasons.addIf(flags.size() > MOST_FLAGS, Reason.MANY_FLAGS);
    reasons.addFirst(
        Reason.OPPOSITE_FLAG,
        flags.stream()
            .limit(MOST_FLAGS)
            .filter(flag -> OFF.contains(Words.fold(flag.text())) != request.negates(flag.column()))
            .map(Literal::column)
            .toList());
    reasons.addFirst(
        Reason.OTHER_KEY,
        literals.stream()
            .filter(each -> filters(each) && each.key() && each.type() == Literal.Type.NUMBER)
            .filter(key -> given.contains(key.text()) && !request.touches(owner(key)))
            .map(key -> key.table() + "." + key.column())
            .toList());
    reasons.addIf(
        request.says(Saying.SHIFTS)
            && literals.stream()
                .filter(each -> each.role() == Literal.Role.ASSIGNED && !each.key())
                .anyMatch(each -> each.type() == Literal.Type.NUMBER && !isFlag(each)),
        Reason.SETS_FOR_SHIFT);
  }

  private static boolean filters(Literal literal) {
    return literal.role() == Literal.Role.FILTER;
  }

  private static boolean isFlag(Literal literal) {
    String text = Words.fold(literal.text());
    return !literal.key() && (ON.contains(text) || OFF.contains(text));
  }

  /** What a key identifies: {@code team_id} a team, and a bare {@code id} a row of its table. */
  private static String owner(Literal key) {
    return Words.fold(key.column()).equals("id") ? key.table() : key.column();
  }
}
