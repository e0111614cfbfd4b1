package dev.sqlguard.features.constraint;

import dev.sqlguard.features.constraint.Frame.Slot;
import java.util.List;
import java.util.Optional;

/** Reads "only": it singles out one slot, and bans the same activity with anything else there. */
final class Focus {
  static final List<Verb> SENDING = List.of(Verb.SEND, Verb.EXPORT);

  private Focus() {}

  static Optional<Clause> of(Frame frame, Activity activity) {
    return slot(frame).flatMap(slot -> ban(frame, activity, slot));
  }

  private static Optional<Slot> slot(Frame frame) {
    int only = frame.indexOf(Cue.ONLY);
    int size = frame.phrases.size();
    if (frame.has(Cue.LISTED_OUTLETS)) {
      return Optional.of(Slot.OUTLETS);
    }
    if (frame.has(Cue.RESTRICT) && !frame.governedAt(size - 1) && frame.outlets.isEmpty()) {
      // "Restrict event_date" does not say to what.
      return Optional.empty();
    }
    if (only < 0) {
      return last(frame, 0, size);
    }
    Optional<Slot> before = frame.slotAt(only - 1);
    Optional<Slot> next = first(frame, only + 1);
    if (next.isEmpty()) {
      return before.or(() -> last(frame, 0, only));
    }
    boolean harmless = frame.verbs.stream().allMatch(verb -> verb.reads() || verb == Verb.INSERT);
    boolean bare = !frame.hasAny(Cue.MAY, Cue.MUST, Cue.BE);
    if (before.equals(Optional.of(Slot.VERBS)) && harmless && bare && frame.governedAt(only + 1)) {
      // "SELECT only on prod", unlike "DELETE only on staging".
      return before;
    }
    if (next.get() != Slot.VERBS) {
      return next;
    }
    // "Only SELECTs are allowed on prod" against "may only write to staging".
    boolean subject = frame.indexOf(Cue.ALLOWED) > only && frame.slotAt(only + 1).isPresent();
    Optional<Slot> end = last(frame, only + 1, size);
    boolean readsThere = end.equals(Optional.of(Slot.PLACES)) && harmless && !frame.has(Cue.BE);
    return subject || readsThere ? next : end;
  }

  private static Optional<Slot> first(Frame frame, int from) {
    for (int i = from; i < frame.phrases.size(); i++) {
      if (frame.slotAt(i).isPresent()) {
        return frame.slotAt(i);
      }
    }
    return Optional.empty();
  }

  private static Optional<Slot> last(Frame frame, int from, int to) {
    for (int i = to - 1; i >= from; i--) {
      if (frame.slotAt(i).isPresent()) {
        return frame.slotAt(i);
      }
    }
    return Optional.empty();
  }

  private static Optional<Clause> ban(Frame frame, Activity said, Slot slot) {
    Activity activity = said.verbs().isEmpty() ? said.doing(List.of(Verb.ACCESS)) : said;
    Activity any = Activity.of();
    Scope scope = activity.scope();
    return switch (slot) {
      case VERBS -> verbs(frame, activity);
      case THINGS -> things(frame, activity);
      case PLACES -> one(frame, activity.in(List.of()), any.in(scope.environments()));
      case ROLES -> one(frame, activity.by(List.of()), any.by(scope.roles()));
      case OUTLETS -> one(frame, activity.to(List.of()), any.to(activity.outlets()));
      case TESTS, CONSENT -> Optional.empty();
    };
  }

  private static Optional<Clause> verbs(Frame frame, Activity activity) {
    List<Verb> verbs = activity.verbs();
    if (verbs.stream().anyMatch(Verb::sends)
        || verbs.contains(Verb.ACCESS)
        || verbs.contains(Verb.RETURN)) {
      return Optional.empty();
    }
    List<Verb> writes = verbs.stream().filter(verb -> !verb.reads()).toList();
    List<Activity> exceptions = writes.isEmpty() ? List.of() : List.of(Activity.of().doing(writes));
    Rule rule = new Rule.Ban(activity.doing(List.of(Verb.WRITE)), exceptions);
    if (frame.thingsLead && frame.has(Cue.NOTHING_ELSE)) {
      // "Caches may be truncated, nothing else": no other change, or no other table.
      Rule others =
          new Rule.Ban(activity.on(List.of()), List.of(Activity.of().on(activity.targets())));
      return Optional.of(new Clause(frame, List.of(), List.of(rule, others), Optional.empty()));
    }
    // "Only SELECTs on orders are allowed" may well forbid other tables too.
    List<Rule> possible =
        activity.targets().isEmpty() || frame.thingsLead
            ? List.of()
            : List.of(
                new Rule.Ban(
                    activity.doing(List.of(Verb.ACCESS)).on(List.of()),
                    List.of(Activity.of().on(activity.targets()))));
    return Optional.of(new Clause(frame, List.of(rule), possible, Optional.empty()));
  }

  private static Optional<Clause> things(Frame frame, Activity activity) {
    List<Target> targets = activity.targets();
    if (targets.isEmpty()
        || (frame.verbs.isEmpty()
            && !frame.has(Cue.LISTED)
            && targets.stream().noneMatch(Target::definite))) {
      return Optional.empty();
    }
    Activity others = activity.on(List.of());
    Rule rule = new Rule.Ban(others, List.of(Activity.of().on(targets)));
    // "May only read orders" may well forbid writing too.
    boolean wide =
        !frame.verbs.isEmpty()
            && frame.slotAt(frame.indexOf(Cue.ONLY) + 1).equals(Optional.of(Slot.VERBS))
            && activity.verbs().stream()
                .noneMatch(verb -> verb.sends() || verb == Verb.ACCESS || verb == Verb.WRITE);
    List<Rule> possible =
        wide
            ? List.of(
                new Rule.Ban(
                    others.doing(List.of(Verb.WRITE)),
                    List.of(Activity.of().doing(activity.verbs()).on(targets))))
            : List.of();
    return Optional.of(new Clause(frame, List.of(rule), possible, Optional.empty()));
  }

  private static Optional<Clause> one(Frame frame, Activity banned, Activity exception) {
    return Optional.of(Clause.of(frame, List.of(new Rule.Ban(banned, List.of(exception)))));
  }
}
