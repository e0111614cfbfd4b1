package dev.sqlguard.features.standing;

import dev.sqlguard.features.Act;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Effect.ObjectKind;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.Statement;
import dev.sqlguard.features.text.WordList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Follows USE, ATTACH and qualified names to the other databases that a task reaches. */
final class Itinerary {
  private static final Set<String> SYSTEM = WordList.words(Itinerary.class, "system-databases.txt");

  /** Earlier steps leave an empty visit, since what they read may be sent now. */
  final Map<Database, Visit> visits = new LinkedHashMap<>();

  /** The names in the action that are surely of databases, and are not listed. */
  final Set<String> unlisted = new LinkedHashSet<>();

  /** The names that stand for a listed production database. */
  final Set<String> production = new LinkedHashSet<>();

  private final Venue venue;
  private final Databases databases;
  private final Dialect dialect;
  private final Map<String, List<Database>> attached = new HashMap<>();
  private Optional<String> used = Optional.empty();

  Itinerary(Venue venue, Dialect dialect) {
    this.venue = venue;
    this.databases = venue.standing().databases();
    this.dialect = dialect;
  }

  /** Follows an earlier step. A USE lasts only on its own connection. */
  void past(Act act, boolean sameConnection) {
    databases.named(act.call().database()).ifPresent(this::visit);
    Optional<String> before = used;
    follow(act);
    used = sameConnection ? used : before;
    unlisted.clear();
    visits.replaceAll((database, unused) -> new Visit());
  }

  void follow(Act act) {
    for (Statement statement : act.statements()) {
      for (Effect effect : statement.effects()) {
        effect.target().ifPresent(target -> follow(effect, target));
      }
      statement.shape().tables().forEach(table -> locate(table, table.qualifiers(), 1));
      used.ifPresent(
          name -> find(name, true).forEach(there -> visit(there).statements.add(statement)));
    }
  }

  private void follow(Effect effect, Name target) {
    if (effect.keyword().startsWith("ATTACH") && effect.operation() != Operation.ALTER) {
      attached.put(Databases.key(target.name()), databases.within(effect.detail()));
      return;
    }
    if (effect.kind() != ObjectKind.DATABASE && effect.kind() != ObjectKind.SCHEMA) {
      locate(target, target.qualifiers(), 1);
      return;
    }
    List<String> path = new ArrayList<>(target.qualifiers());
    path.add(target.name());
    boolean database = effect.kind() == ObjectKind.DATABASE;
    locate(target, path, database && path.size() == 1 ? 0 : 1);
    if (effect.operation() == Operation.USE && (database || path.size() > 1)) {
      used = Optional.of(path.get(0));
    }
  }

  /** Notes where a name is. The last {@code schemas} parts of its path may be schemas. */
  private void locate(Name name, List<String> path, int schemas) {
    int database = path.size() - 1 - (dialect == Dialect.MYSQL ? 0 : schemas);
    for (int at = 0; at < path.size(); at++) {
      find(path.get(at), at == database).forEach(there -> visit(there).names.add(name));
    }
  }

  private List<Database> find(String name, boolean surelyDatabase) {
    String key = Databases.key(name);
    Optional<Database> listed = surelyDatabase ? databases.named(name) : venue.qualifying(name);
    if (surelyDatabase && listed.isEmpty() && !SYSTEM.contains(key)) {
      unlisted.add(name);
    }
    List<Database> found = attached.getOrDefault(key, listed.stream().toList());
    if (found.stream().anyMatch(Database::production)) {
      production.add(key);
    }
    return found;
  }

  private Visit visit(Database database) {
    return visits.computeIfAbsent(database, unused -> new Visit());
  }
}
