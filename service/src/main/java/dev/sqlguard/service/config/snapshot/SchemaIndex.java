package dev.sqlguard.service.config.snapshot;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Lexer;
import dev.sqlguard.features.text.Words;
import dev.sqlguard.service.config.snapshot.Snapshot.Routine;
import dev.sqlguard.service.config.snapshot.Snapshot.Table;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Gives the part of a large snapshot's schema that a request can reach. Safe to share. */
public final class SchemaIndex {
  /** Up to this size one text serves every request, and so is parsed only once. */
  private static final int SMALL_CHARS = 128 * 1024;

  private static final Splitter WORDS =
      Splitter.on(CharMatcher.forPredicate(c -> !Character.isLetterOrDigit(c) && c != '_'))
          .omitEmptyStrings();

  private final Snapshot snapshot;
  private final Dialect dialect;
  private final String whole;
  private final ListMultimap<String, Table> tables = ArrayListMultimap.create();
  private final ListMultimap<String, Table> dependents = ArrayListMultimap.create();
  private final ListMultimap<String, Routine> routines = ArrayListMultimap.create();

  public SchemaIndex(Snapshot snapshot) {
    this.snapshot = snapshot;
    dialect = Dialect.named(snapshot.dialect());
    String text = snapshot.schema();
    whole = text.length() <= SMALL_CHARS ? text : "";
    for (Table table : snapshot.tables()) {
      tables.put(key(table.name()), table);
      table.inherits().forEach(parent -> dependents.put(key(parent), table));
      table.foreignKeys().forEach(foreign -> dependents.put(key(foreign.parent()), table));
    }
    snapshot.routines().forEach(routine -> routines.put(key(routine.name()), routine));
  }

  /**
   * The text for {@code Context.schema}: all of a small schema; of a large one, what the texts name
   * and all that this uses or sets off.
   *
   * @param texts the request's SQL and that of its history, its intent and its constraints
   */
  public String schemaFor(List<String> texts) {
    if (!whole.isEmpty()) {
      return whole;
    }
    Set<Object> kept = Collections.newSetFromMap(new IdentityHashMap<>());
    Set<String> seen = new HashSet<>();

    Deque<String> names = new ArrayDeque<>();
    texts.forEach(text -> names(text, names));
    do {
      while (!names.isEmpty()) {
        String name = names.poll();
        if (seen.add(name)) {
          keep(name, kept, names);
        }
      }
      // A read sets off no cascade, and a busy table may have thousands of children.
      for (String name : seen) {
        for (Table child : dependents.get(name)) {
          if (reaches(child, name, seen) && !seen.contains(key(child.name()))) {
            names.add(key(child.name()));
          }
        }
      }
    } while (!names.isEmpty());
    return new Snapshot(
            snapshot.version(),
            snapshot.dialect(),
            List.of(),
            snapshot.tables().stream().filter(kept::contains).toList(),
            snapshot.routines().stream().filter(kept::contains).toList())
        .schema();
  }

  private void keep(String name, Set<Object> kept, Deque<String> names) {
    for (Table table : tables.get(name)) {
      kept.add(table);
      names(table.definition(), names);
      table.triggers().forEach(trigger -> names(trigger.body(), names));
    }
    for (Routine routine : routines.get(name)) {
      kept.add(routine);
      names(routine.body() + " " + routine.returns(), names);
    }
  }

  /** Whether a statement with these words may change the child through its parent. */
  private static boolean reaches(Table child, String parent, Set<String> words) {
    boolean deletes = words.contains("delete") || words.contains("replace");
    boolean updates = deletes || words.contains("update");
    return words.contains("truncate")
        || (!child.inherits().isEmpty() && (updates || words.contains("insert")))
        || child.foreignKeys().stream()
            .filter(foreign -> key(foreign.parent()).equals(parent))
            .anyMatch(f -> (deletes && f.onDelete() != null) || (updates && f.onUpdate() != null));
  }

  /** Tokens for names with odd characters; words for prose, and for SQL that may lex otherwise. */
  private void names(String text, Deque<String> into) {
    Lexer.tokens(text, dialect).forEach(token -> into.add(key(token.text())));
    WORDS.split(text).forEach(word -> into.add(key(word)));
  }

  private static String key(String name) {
    return Words.singular(Words.fold(name));
  }
}
