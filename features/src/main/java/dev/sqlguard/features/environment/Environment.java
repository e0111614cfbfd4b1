package dev.sqlguard.features.environment;

import java.util.List;

/**
 * Where the action runs, beside where the user wanted it to.
 *
 * @param production it writes to production or, being a read, reads it; unknown counts too
 * @param assumed production only because nothing says otherwise
 * @param name the usual word for it: production, staging, dev, test, sandbox and so on
 * @param requested the environments and databases that the intent names as the place to act
 * @param readsProduction it takes rows from production, even if it writes somewhere else
 */
public record Environment(
    boolean production,
    boolean assumed,
    String name,
    List<String> requested,
    Match match,
    boolean readsProduction) {

  /** The same place, with production's own caution set aside. */
  public Environment excused() {
    return new Environment(false, false, name, requested, match, readsProduction);
  }

  /** How the place compares with the intent. A heuristic. */
  public enum Match {
    NOT_NAMED,
    SAME,
    /** The intent names this place and another, or it is unclear what the word refers to. */
    MIXED,
    DIFFERENT
  }
}
