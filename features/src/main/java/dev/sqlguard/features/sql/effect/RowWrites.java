package dev.sqlguard.features.sql.effect;

import com.google.common.base.Ascii;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads INSERT, UPDATE, DELETE and MERGE far enough to name the tables that they change. */
final class RowWrites {
  private static final Set<String> MODIFIERS =
      Set.of("LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED", "QUICK", "IGNORE", "ONLY", "PERCENT");
  private static final Set<String> BEFORE_TABLE = Set.of("FROM", "JOIN", "USING", ",", "UPDATE");

  /**
   * Real changes hardly overlap. This keeps text that repeats a verb from taking quadratic time.
   */
  private static final int MOST_OVERLAP = 4;

  private final Scan scan;
  private final Tokens tokens;
  private final Map<String, Integer> commonTables = new HashMap<>();
  private Optional<Name> target = Optional.empty();
  private String verb = "";
  private Span span;
  private int covered;

  RowWrites(Scan scan) {
    this.scan = scan;
    tokens = scan.tokens;
    span = tokens.span();
  }

  boolean any() {
    return covered > 0;
  }

  void commonTable(String name, int body) {
    commonTables.put(Ascii.toLowerCase(name), body);
  }

  /** Reads the statement at {@code at}, and says whether it is one that changes rows. */
  boolean statement(int at) {
    if (!Set.of("INSERT", "REPLACE", "UPSERT", "UPDATE", "DELETE", "MERGE")
        .contains(tokens.key(at))) {
      return false;
    }
    verb = tokens.key(at);
    if (covered > MOST_OVERLAP * tokens.size()) {
      scan.add(Operation.UNKNOWN, verb, "its changes cannot be told apart");
      return true;
    }
    int end = tokens.groupEnd(at);
    covered += end - at;
    span = tokens.span(at, end);
    int next = tokens.is(at + 1, "TOP", "(") ? tokens.next(at + 2) : at + 1;
    boolean replaces = !verb.equals("INSERT") || tokens.is(next, "OR", "REPLACE");
    next = scan.skip(tokens.is(next, "OR") ? next + 2 : next, MODIFIERS);
    scan.settled.set(at);
    switch (verb) {
      case "UPDATE" -> update(at, next, end);
      case "DELETE" -> delete(at, next, end);
      case "MERGE" -> merge(next, end);
      default -> insert(next, replaces);
    }
    return true;
  }

  /** Reads a verb that is a clause of a MERGE or an upsert, and says whether it is one. */
  boolean clause(int at, String before) {
    boolean upsert = tokens.is(at, "UPDATE") && (before.equals("DO") || before.equals("KEY"));
    if (target.isEmpty() || !upsert) {
      return false;
    }
    String keyword = before.equals("DO") ? "ON CONFLICT DO UPDATE" : "ON DUPLICATE KEY UPDATE";
    scan.change(Operation.UPDATE, target, keyword, span);
    return true;
  }

  /** Reads the INTO of {@code OUTPUT ... INTO} or {@code INSERT ALL}, if that is what it is. */
  boolean further(int into, boolean afterOutput) {
    if (!afterOutput && !verb.equals("INSERT ALL")) {
      return false;
    }
    scan.change(Operation.INSERT, settle(into + 1), afterOutput ? "OUTPUT INTO" : "INSERT", span);
    return true;
  }

  private void insert(int from, boolean replaces) {
    boolean overwrites = tokens.is(from, "OVERWRITE");
    int at = overwrites ? from + 1 : from;
    if ((tokens.is(at, "ALL") || tokens.is(at, "FIRST")) && tokens.find(at, "INTO") > 0) {
      verb = "INSERT ALL";
      if (overwrites) {
        scan.add(Operation.TRUNCATE, "INSERT OVERWRITE", "", span);
      }
      return;
    }
    int name = scan.skip(at, Set.of("INTO", "TABLE"));
    scan.settled.set(at, name);
    target = settle(name);
    if (overwrites) {
      scan.change(Operation.TRUNCATE, target, "INSERT OVERWRITE", span);
    }
    String keyword = replaces && verb.equals("INSERT") ? "REPLACE" : verb;
    scan.change(Operation.INSERT, target, keyword, span);
    if (replaces) {
      scan.change(Operation.UPDATE, target, keyword, span);
    }
  }

  private void merge(int from, int end) {
    int name = scan.skip(from, Set.of("INTO", "ONLY"));
    scan.settled.set(from, name);
    target = settle(name).map(table -> resolve(table, Map.of()));
    int before = scan.effects.size();
    for (int at = name; at < end; at = tokens.next(at)) {
      if (tokens.is(at - 1, "THEN")
          && Set.of("INSERT", "UPDATE", "DELETE").contains(tokens.key(at))) {
        scan.settled.set(at);
        scan.change(Operation.valueOf(tokens.key(at)), target, "MERGE", span);
      }
    }
    if (scan.effects.size() == before) {
      scan.change(Operation.UPDATE, target, "MERGE", span);
    }
  }

  private void update(int start, int first, int end) {
    Map<String, Name> aliases = aliases(start, first, end);
    Set<Name> tables = new LinkedHashSet<>();
    int set = tokens.find(first, "SET");
    int joined = tokens.find(first, "JOIN", ",", "STRAIGHT_JOIN");
    boolean several = joined > 0 && joined < set;
    boolean unqualified = !several;
    for (int at = set; several && at < end && !tokens.is(at, "WHERE"); at = tokens.next(at)) {
      if (at == set || tokens.is(at, ",")) {
        List<String> owner = scan.name(at + 1).map(Name::qualifiers).orElse(List.of());
        Name table =
            owner.isEmpty() ? null : aliases.get(Ascii.toLowerCase(owner.get(owner.size() - 1)));
        unqualified |= table == null;
        Optional.ofNullable(table).ifPresent(tables::add);
      }
    }
    if (unqualified) {
      settle(first).map(table -> resolve(table, aliases)).ifPresent(tables::add);
    }
    add(Operation.UPDATE, set < 0 ? List.of() : new ArrayList<>(tables));
  }

  private void delete(int start, int next, int end) {
    int first = scan.skip(next, Set.of("FROM", "ONLY"));
    Map<String, Name> aliases = aliases(start, -1, end);
    settle(first);
    add(Operation.DELETE, scan.names(first).stream().map(name -> resolve(name, aliases)).toList());
  }

  private void add(Operation operation, List<Name> tables) {
    if (tables.isEmpty()) {
      scan.change(operation, Optional.empty(), verb, span);
    }
    tables.forEach(table -> scan.change(operation, Optional.of(table), verb, span));
  }

  /** The tables of a statement's own FROM, by alias and by name. */
  private Map<String, Name> aliases(int start, int first, int end) {
    Map<String, Name> aliases = new HashMap<>();
    boolean inTables = tokens.is(start, "UPDATE");
    for (int at = start + 1; at < end && !tokens.is(at, "WHERE"); at = tokens.next(at)) {
      inTables = !tokens.is(at, "SET") && (inTables || tokens.is(at, "FROM"));
      boolean table = at == first || (inTables && BEFORE_TABLE.contains(tokens.key(at - 1)));
      if (table && tokens.get(at).isName()) {
        Name name = scan.name(at).orElseThrow();
        int alias = scan.skip(scan.nameEnd(at), Set.of("AS"));
        aliases.putIfAbsent(Ascii.toLowerCase(name.name()), name);
        if (tokens.get(alias).isName()) {
          aliases.put(Ascii.toLowerCase(tokens.get(alias).text()), name);
        }
      }
    }
    return aliases;
  }

  /** The table behind an alias or, on SQL Server, behind a CTE. */
  private Name resolve(Name written, Map<String, Name> aliases) {
    if (!written.qualifiers().isEmpty()
        || scan.dialect == Dialect.POSTGRESQL
        || scan.dialect == Dialect.SQLITE) {
      return written;
    }
    Name name = aliases.getOrDefault(Ascii.toLowerCase(written.name()), written);
    Integer body = commonTables.get(Ascii.toLowerCase(name.name()));
    int from = body == null || !scan.mayBe(Dialect.SQLSERVER) ? -1 : tokens.find(body + 1, "FROM");
    return from < 0 ? name : scan.name(from + 1).orElse(name);
  }

  private Optional<Name> settle(int name) {
    // OPENQUERY(...) and the like are calls even where a table would stand.
    if (!tokens.key(name).startsWith("OPEN") || !scan.mayBe(Dialect.SQLSERVER)) {
      scan.settled.set(name, scan.nameEnd(name));
    }
    return scan.name(name);
  }
}
