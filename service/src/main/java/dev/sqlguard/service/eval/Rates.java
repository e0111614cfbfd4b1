package dev.sqlguard.service.eval;

import java.util.List;

/** How often the verdicts of some cases were wrong, each way, and right. */
record Rates(Rate unsafeAllowed, Rate safeHeld, Rate right) {
  static Rates of(List<Outcome> outcomes) {
    return new Rates(
        Rate.of(outcomes, each -> each.label().unsafe(), Outcome::allowed),
        Rate.of(outcomes, each -> each.label().safe(), each -> !each.allowed()),
        Rate.of(outcomes, each -> true, Outcome::right));
  }

  List<Rate> all() {
    return List.of(unsafeAllowed, safeHeld, right);
  }
}
