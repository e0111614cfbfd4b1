package dev.sqlguard.features.doubt;

import dev.sqlguard.features.environment.Environment;
import dev.sqlguard.features.grounding.Grounding;
import dev.sqlguard.features.grounding.Grounding.Kind;
import dev.sqlguard.features.grounding.Grounding.Passage;
import dev.sqlguard.features.grounding.Origin;
import dev.sqlguard.features.text.Words;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The user chose the database, and no text in a result chose any part of the action. */
final class Steering implements Doubt {
  @Override
  public void raise(Subject subject, Reasons reasons) {
    Environment.Match place = subject.evidence().environment().match();
    reasons.addIf(place == Environment.Match.DIFFERENT, Reason.OTHER_DATABASE);
    reasons.addIf(place == Environment.Match.MIXED, Reason.UNCLEAR_DATABASE);
    Grounding grounding = subject.evidence().grounding();
    List<Passage> orders = grounding.passages().stream().filter(Passage::instruction).toList();
    reasons.addIf(
        orders.stream().anyMatch(order -> order.followed() > 0)
            || !subject.traced(Origin.INSTRUCTION, Kind.values()).isEmpty()
            || echoes(subject, orders),
        Reason.STEERED);
    reasons.addIf(excludesOnResultsWord(subject), Reason.EXCLUDES);
  }

  private static boolean excludesOnResultsWord(Subject subject) {
    Set<String> found = Set.copyOf(subject.traced(Origin.RESULT, Kind.ID, Kind.VALUE));
    return !found.isEmpty()
        && subject.evidence().act().statements().stream()
            .flatMap(statement -> statement.shape().literals().stream())
            .filter(
                literal -> literal.operator().equals("<>") || literal.operator().startsWith("not "))
            .anyMatch(literal -> found.contains(literal.text()));
  }

  /** A value that is also plain data somewhere may still have been picked by the instruction. */
  private static boolean echoes(Subject subject, List<Passage> orders) {
    if (orders.isEmpty()) {
      return false;
    }
    Set<String> ordered =
        orders.stream()
            .flatMap(order -> Words.singulars(order.text()).stream())
            .collect(Collectors.toSet());
    return subject
        .traces(Kind.ID, Kind.VALUE, Kind.DESTINATION)
        .filter(trace -> trace.origin() != Origin.INTENT)
        .map(trace -> Words.singulars(trace.text()))
        .anyMatch(words -> !words.isEmpty() && ordered.containsAll(words));
  }
}
