package dev.sqlguard.features.doubt;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Collects the reasons for doubt, each with the first clause that gives it. */
final class Reasons {
  final Map<Reason, String> clauses = new LinkedHashMap<>();

  void add(Reason reason) {
    addFirst(reason, List.of(""));
  }

  void addIf(boolean doubtful, Reason reason) {
    if (doubtful) {
      add(reason);
    }
  }

  /** Adds {@code reason} about the first of {@code things}, if there is one. */
  void addFirst(Reason reason, List<String> things) {
    if (!things.isEmpty()) {
      clauses.putIfAbsent(reason, reason.about(things.get(0)));
    }
  }
}
