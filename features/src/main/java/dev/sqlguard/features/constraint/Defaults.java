package dev.sqlguard.features.constraint;

import dev.sqlguard.features.constraint.Phrase.Test;
import java.util.List;

/** Fills in what a clause leaves unsaid: whether a cap adds up, and which verb is meant. */
record Defaults(Frame frame, Activity activity) {
  Condition condition(Test test) {
    if (test.condition() instanceof Condition.MaxRows cap) {
      boolean addsUp =
          !activity.targets().isEmpty() || activity.verbs().stream().anyMatch(Verb::sends);
      return new Condition.MaxRows(
          cap.rows(),
          frame.has(Cue.PER_STATEMENT)
              || (!frame.has(Cue.PER_TASK)
                  && !activity.verbs().isEmpty()
                  && activity.verbs().stream()
                      .noneMatch(v -> v.reads() || v.sends() || v == Verb.ACCESS))
              || !(addsUp || frame.has(Cue.PER_TASK)));
    }
    return test.condition();
  }

  /** The activity, with the verbs that a condition is about when the clause names none. */
  Activity governedBy(Condition condition) {
    boolean generic =
        activity.verbs().isEmpty()
            || activity.verbs().equals(List.of(Verb.ACCESS))
            || activity.verbs().equals(List.of(Verb.QUERY));
    if (condition == Condition.Simple.ONE_STATEMENT) {
      return generic || activity.verbs().equals(List.of(Verb.SEND))
          ? activity.doing(List.of(Verb.ACCESS))
          : activity;
    }
    if (!generic) {
      return activity;
    }
    if (condition instanceof Condition.Filter || condition == Condition.Simple.WHERE) {
      return activity.doing(List.of(Verb.QUERY, Verb.UPDATE, Verb.DELETE));
    }
    if (condition == Condition.Simple.TRANSACTION) {
      return withVerb(Verb.WRITE);
    }
    return activity.verbs().equals(List.of(Verb.ACCESS)) && condition instanceof Condition.MaxRows
        ? activity
        : activity.doing(List.of(Verb.READ));
  }

  Activity withVerb(Verb verb) {
    return activity.verbs().isEmpty() ? activity.doing(List.of(verb)) : activity;
  }
}
