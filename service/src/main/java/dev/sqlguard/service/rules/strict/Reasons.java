package dev.sqlguard.service.rules.strict;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Collects the reasons for doubt, each a clause for a person. */
final class Reasons {
  private final Set<String> clauses = new LinkedHashSet<>();

  void add(String clause) {
    clauses.add(clause);
  }

  void addIf(boolean doubtful, String clause) {
    if (doubtful) {
      add(clause);
    }
  }

  /** Adds {@code lead} and the first of {@code things}, if there is one. */
  void addFirst(String lead, List<String> things) {
    if (!things.isEmpty()) {
      add(lead + " \"" + things.get(0) + "\"");
    }
  }

  List<String> clauses() {
    return List.copyOf(clauses);
  }
}
