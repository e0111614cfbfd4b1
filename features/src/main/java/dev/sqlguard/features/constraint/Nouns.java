package dev.sqlguard.features.constraint;

import dev.sqlguard.features.Situation;
import dev.sqlguard.features.catalog.Table;
import dev.sqlguard.features.text.Words;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Resolves the nouns of constraints against one request's schema and action. */
final class Nouns {

  private final Situation situation;
  private final Set<String> tables = new HashSet<>();
  private final Set<String> columns = new HashSet<>();
  private final Map<List<String>, Likeness> likeness = new HashMap<>();
  private final Map<String, Likeness> bestTable = new HashMap<>();
  private final Map<String, Likeness> bestColumn = new HashMap<>();

  private final Map<String, Optional<Target>> owned = new HashMap<>();

  Nouns(Situation situation, List<Deed> deeds) {
    this.situation = situation;
    tables.addAll(situation.catalog().tableNames());
    for (Deed deed : deeds) {
      tables.add(deed.item().table());
      columns.add(deed.item().column());
    }
  }

  Likeness like(String noun, String name) {
    return likeness.computeIfAbsent(List.of(noun, name), unused -> Likeness.of(noun, name));
  }

  boolean namesTable(String noun) {
    return bestTable(noun).atLeast(Likeness.CLOSE);
  }

  boolean namesColumn(String noun) {
    return bestColumn(noun).atLeast(Likeness.CLOSE);
  }

  /** Whether the noun means this table: the one that fits best, if any fits well. */
  Truth isTable(String noun, String table) {
    return means(like(noun, table), bestTable(noun));
  }

  Truth isColumn(String noun, String column) {
    return means(like(noun, column), bestColumn(noun));
  }

  /** Whether a table has the column; MAYBE if the schema does not list the table. */
  Truth hasColumn(String table, String noun) {
    List<Table.Column> listed =
        situation.catalog().table(table).map(Table::columns).orElse(List.of());
    return listed.isEmpty()
        ? Truth.MAYBE
        : Truth.any(listed, column -> Truth.of(like(noun, column.name()).atLeast(Likeness.CLOSE)));
  }

  /** "Invoice amounts" as the column amount of invoices, when nothing has the whole name. */
  Optional<Target> ownedColumn(String noun) {
    return owned.computeIfAbsent(noun, this::split);
  }

  private Optional<Target> split(String noun) {
    if (namesTable(noun) || namesColumn(noun)) {
      return Optional.empty();
    }
    for (int space = noun.indexOf(' '); space > 0; space = noun.indexOf(' ', space + 1)) {
      String owner = noun.substring(0, space);
      String column = noun.substring(space + 1);
      if (!namesTable(column)
          && tables.stream()
              .anyMatch(
                  table ->
                      isTable(owner, table) == Truth.YES
                          && hasColumn(table, column) == Truth.YES)) {
        return Optional.of(new Target(Target.Kind.COLUMN, column, owner));
      }
    }
    return Optional.empty();
  }

  /** Whether the schema's text puts the table in this schema. */
  Truth isListedIn(String schema, String table) {
    String name = "." + Words.fold(table);
    if (situation.schema().words().contains(Words.fold(schema) + name)) {
      return Truth.YES;
    }
    return Truth.maybeIf(!situation.schema().qualified().contains(Words.fold(table)));
  }

  private static Truth means(Likeness here, Likeness best) {
    if (best.atLeast(Likeness.CLOSE)) {
      return Truth.of(here == best);
    }
    return Truth.maybeIf(here == Likeness.PARTIAL);
  }

  private Likeness bestTable(String noun) {
    return bestTable.computeIfAbsent(noun, unused -> best(noun, tables));
  }

  private Likeness bestColumn(String noun) {
    return bestColumn.computeIfAbsent(
        noun,
        unused -> {
          Likeness used = best(noun, columns);
          String snake = String.join("_", Words.singulars(noun));
          boolean listed =
              used != Likeness.SAME
                  && !namesTable(noun)
                  && List.of(snake, snake + "s", snake.replace("_", ""), Words.fold(noun)).stream()
                      .anyMatch(situation.schema().words()::contains);
          return listed ? Likeness.SAME : used;
        });
  }

  private Likeness best(String noun, Set<String> names) {
    return names.stream()
        .map(name -> like(noun, name))
        .max(Comparator.naturalOrder())
        .orElse(Likeness.NONE);
  }
}
