package dev.sqlguard.features.standing;

import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Statement;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Set;

/** The parts of an action that reach a listed database other than the one it is connected to. */
public final class Visit {
  final Set<Statement> statements = Collections.newSetFromMap(new IdentityHashMap<>());
  final Set<Name> names = new HashSet<>();

  Visit() {}

  /** Whether the statement runs there, after a USE. */
  public boolean hosts(Statement statement) {
    return statements.contains(statement);
  }

  /** Whether the name is qualified with that database, or is the database. */
  public boolean holds(Name name) {
    return names.contains(name);
  }
}
