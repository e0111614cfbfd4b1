package dev.sqlguard.service.guard;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;

/**
 * The times that a guard keeps to.
 *
 * @param budget for analysis and model together, in a single check
 * @param grace how long analysis alone may take when the budget is shorter: strict rules need it
 * @param stall how long the oldest item of bulk work may go unanswered; a probe gets a third
 * @param probeInterval the pause between trials of a model that has failed
 */
public record Settings(Duration budget, Duration grace, Duration stall, Duration probeInterval) {
  public static final int DEFAULT_BUDGET_MS = 500;
  public static final Settings DEFAULT =
      new Settings(
          Duration.ofMillis(DEFAULT_BUDGET_MS),
          Duration.ofSeconds(2),
          Duration.ofSeconds(15),
          Duration.ofSeconds(1));

  public Settings {
    for (Duration time : new Duration[] {budget, grace, stall, probeInterval}) {
      checkArgument(time.toMillis() > 0, "%s is less than a millisecond", time);
    }
  }

  public Settings withBudget(Duration newBudget) {
    return new Settings(newBudget, grace, stall, probeInterval);
  }
}
