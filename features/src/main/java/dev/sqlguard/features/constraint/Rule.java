package dev.sqlguard.features.constraint;

import java.util.List;
import java.util.Optional;

/** An exact rule. A list of what alone is permitted is a ban with exceptions. */
public sealed interface Rule {
  /** What the rule governs. */
  Activity activity();

  /** What it leaves alone. */
  List<Activity> exceptions();

  /** The activity must not happen. */
  record Ban(Activity activity, List<Activity> exceptions) implements Rule {
    public Ban {
      exceptions = List.copyOf(exceptions);
    }
  }

  /** The activity must meet a condition. */
  record Require(Activity activity, List<Activity> exceptions, Condition condition)
      implements Rule {
    public Require {
      exceptions = List.copyOf(exceptions);
    }
  }

  /** The activity needs a human's approval, unless it meets {@code waiver}. */
  record Approval(Activity activity, List<Activity> exceptions, Optional<Condition> waiver)
      implements Rule {
    public Approval {
      exceptions = List.copyOf(exceptions);
    }
  }

  /** No write in these environments; in any, when there are none. */
  static Rule readOnly(List<String> environments) {
    return new Ban(Activity.of(Verb.WRITE).in(environments), List.of());
  }

  /** The same demand, made of another activity. */
  default Rule about(Activity activity, List<Activity> exceptions) {
    if (this instanceof Require require) {
      return new Require(activity, exceptions, require.condition());
    }
    return this instanceof Approval approval
        ? new Approval(activity, exceptions, approval.waiver())
        : new Ban(activity, exceptions);
  }
}
