package dev.sqlguard.features.environment;

/**
 * A place that the intent speaks of.
 *
 * @param environment the usual word for its environment, or empty
 * @param database the name of one database, in lower case, or empty
 */
record Mention(String environment, String database, Role role) {
  /** What the intent wants of the place. */
  enum Role {
    /** Act here. */
    TARGET,
    /** The sentence is about it, and so may imply acting here: "staging is out of date". */
    TOPIC,
    /** Take rows from here. */
    SOURCE,
    /** Dealt with at another time. */
    ASIDE,
    /** Stay away. */
    EXCLUDED
  }

  String text() {
    return database.isEmpty() ? environment : database;
  }

  Mention as(Role other) {
    return new Mention(environment, database, other);
  }
}
