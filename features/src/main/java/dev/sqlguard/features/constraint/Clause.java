package dev.sqlguard.features.constraint;

import java.util.List;
import java.util.Optional;

/**
 * What one clause says.
 *
 * @param possibleRules what it demands on a wider reading
 * @param permit what it expressly allows
 */
record Clause(Frame frame, List<Rule> rules, List<Rule> possibleRules, Optional<Activity> permit) {
  static Clause of(Frame frame, List<Rule> rules) {
    return new Clause(frame, rules, List.of(), Optional.empty());
  }
}
