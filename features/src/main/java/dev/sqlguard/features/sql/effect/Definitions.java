package dev.sqlguard.features.sql.effect;

import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.sql.Effect.ObjectKind;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.text.WordList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads the statements that create, drop or grant. */
final class Definitions {
  static final Set<String> PRINCIPALS =
      Set.of("USER", "ROLE", "LOGIN", "GROUP", "POLICY", "PRIVILEGES", "AUTHORIZATION", "SHARE");

  private static final Set<String> OBJECTS = WordList.words(Definitions.class, "objects.txt");
  private static final Set<String> ON_A_TABLE = Set.of("INDEX", "TRIGGER", "POLICY", "STATISTICS");
  private static final Set<String> RUN_BY_THEMSELVES = Set.of("EVENT", "TASK", "ALERT");
  private static final Set<String> TEMPORARY = Set.of("TEMP", "TEMPORARY", "VOLATILE");
  private static final int LONGEST_HEADER = 16;

  private Definitions() {}

  /** The index of the word that says what kind of object follows the verb at {@code verb}. */
  static int object(Tokens tokens, int verb) {
    for (int at = verb + 1; at < verb + LONGEST_HEADER; at++) {
      if (OBJECTS.contains(tokens.key(at)) && !tokens.is(at - 1, "=")) {
        boolean qualifies = tokens.is(at + 1, "ROLE") || tokens.is(at, "TABLE", "FUNCTION");
        return qualifies && tokens.get(at + 2).isName() && !tokens.is(at, "TABLE", "ROLE")
            ? at + 1
            : at;
      }
    }
    return verb + 1;
  }

  static ObjectKind kind(String word) {
    return switch (word) {
      case "TABLE", "TABLES" -> ObjectKind.TABLE;
      case "VIEW" -> ObjectKind.VIEW;
      case "INDEX" -> ObjectKind.INDEX;
      case "SCHEMA", "DATASET" -> ObjectKind.SCHEMA;
      case "DATABASE" -> ObjectKind.DATABASE;
      default -> ObjectKind.OTHER;
    };
  }

  private static ObjectKind kind(Tokens tokens, int object) {
    boolean temporary = tokens.is(object, "TABLE") && TEMPORARY.contains(tokens.key(object - 1));
    return temporary ? ObjectKind.TEMPORARY_TABLE : kind(tokens.key(object));
  }

  static void create(Scan scan, int at) {
    Tokens tokens = scan.tokens;
    int object = object(tokens, at);
    String what = tokens.key(object);
    ObjectKind kind = kind(tokens, object);
    int name = scan.skipGuards(object + 1);
    if (tokens.is(at + 1, "OR", "REPLACE") && holdsData(kind)) {
      scan.add(Operation.DROP, kind, scan.name(name), "CREATE OR REPLACE", "");
    }
    named(scan, Operation.CREATE, object, kind, scan.name(name), "CREATE");
    if (RUN_BY_THEMSELVES.contains(what)) {
      scan.add(Operation.UNKNOWN, "CREATE " + what, "it schedules statements to run later");
    }
    if (what.equals("TABLE") || tokens.is(object - 1, "MATERIALIZED", "VIEW")) {
      int query = tokens.find(name, "AS", "SELECT");
      if (tokens.is(query + 1, "EXECUTE")) {
        scan.add(Operation.UNKNOWN, "EXECUTE", "it runs a prepared statement");
      } else if (query > 0) {
        Queries.scanExpressions(scan, tokens.is(query, "AS") ? query + 1 : query);
      }
    }
  }

  private static boolean holdsData(ObjectKind kind) {
    return kind == ObjectKind.TABLE || kind == ObjectKind.SCHEMA || kind == ObjectKind.DATABASE;
  }

  static void drop(Scan scan, int at) {
    Tokens tokens = scan.tokens;
    int object = object(tokens, at);
    if (tokens.is(object, "OWNED")) {
      String owner = "everything owned by " + tokens.get(object + 2).text();
      scan.add(Operation.DROP, ObjectKind.TABLE, Optional.empty(), "DROP OWNED", owner);
      return;
    }
    List<Name> names = scan.names(object + 1);
    for (Name name : names) {
      named(scan, Operation.DROP, object, kind(tokens, object), Optional.of(name), "DROP");
    }
    if (names.isEmpty()) {
      scan.add(Operation.UNKNOWN, "DROP", "what it drops cannot be told");
    }
  }

  /** An index, trigger or policy counts as a change to its table, where the statement names one. */
  static void named(
      Scan scan,
      Operation operation,
      int object,
      ObjectKind kind,
      Optional<Name> name,
      String verb) {
    String what = scan.tokens.key(object);
    String keyword = (verb + " " + what).strip();
    Operation exact = PRINCIPALS.contains(what) ? Operation.PRIVILEGE : operation;
    String written = name.map(Name::qualified).orElse("");
    int on =
        ON_A_TABLE.contains(what) && scan.effects.size() < 8 ? scan.tokens.find(object, "ON") : -1;
    if (on > 0) {
      Optional<Name> table = scan.name(scan.skipGuards(on + 1));
      scan.add(exact, kind, table, keyword, written.equalsIgnoreCase("on") ? "" : written);
    } else if (exact == Operation.PRIVILEGE) {
      scan.add(exact, keyword, written);
    } else {
      scan.add(exact, kind, name, keyword, "");
    }
  }

  static void truncate(Scan scan, int at) {
    List<Name> tables = scan.names(scan.skip(at + 1, Set.of("TABLE")));
    String detail = scan.tokens.find(at, "CASCADE") > 0 ? "CASCADE" : "";
    tables.forEach(
        table ->
            scan.add(Operation.TRUNCATE, ObjectKind.TABLE, Optional.of(table), "TRUNCATE", detail));
    if (tables.isEmpty()) {
      scan.add(Operation.UNKNOWN, "TRUNCATE", "its table cannot be told");
    }
  }

  /** Reads RENAME, COMMENT and UNDROP. */
  static void other(Scan scan, int at) {
    Tokens tokens = scan.tokens;
    String verb = tokens.key(at);
    if (tokens.is(at + 1, "ON", "COLUMN")) {
      Optional<Name> column = scan.name(at + 3);
      String detail = column.map(Name::name).orElse("");
      scan.add(
          Operation.ALTER, ObjectKind.COLUMN, column.flatMap(Definitions::owner), verb, detail);
      return;
    }
    int object = object(tokens, at);
    ObjectKind kind = kind(tokens, object);
    if (!verb.equals("RENAME") || kind != ObjectKind.TABLE) {
      Operation operation = verb.equals("UNDROP") ? Operation.CREATE : Operation.ALTER;
      named(scan, operation, object, kind, scan.name(object + 1), verb);
      return;
    }
    for (int comma = object; comma > 0; comma = tokens.find(comma + 1, ",")) {
      int old = scan.skipGuards(comma + 1);
      String renamed = scan.name(scan.nameEnd(old) + 1).map(Name::qualified).orElse("");
      scan.add(Operation.ALTER, kind, scan.name(old), "RENAME TABLE", renamed);
    }
  }

  private static Optional<Name> owner(Name column) {
    List<String> parts = column.qualifiers();
    int last = parts.size() - 1;
    return last < 0
        ? Optional.empty()
        : Optional.of(new Name(parts.subList(0, last), parts.get(last), column.span()));
  }

  static void grant(Scan scan, int at) {
    Tokens tokens = scan.tokens;
    int to = tokens.find(at + 1, "TO", "FROM");
    boolean typed = PRINCIPALS.contains(tokens.key(to + 1)) && tokens.get(to + 2).isName();
    String grantees =
        scan.names(to < 0 ? tokens.size() : typed ? to + 2 : to + 1).stream()
            .map(Name::qualified)
            .collect(Collectors.joining(", "));
    int on = tokens.find(at + 1, "ON");
    int first = on + 1;
    ObjectKind kind = ObjectKind.TABLE;
    if (tokens.is(first, "ALL") || tokens.is(first, "FUTURE")) {
      first = Math.max(first, tokens.find(first, "IN") + 1);
    }
    if (OBJECTS.contains(tokens.key(first)) && first + 1 != to && !tokens.is(first + 1, ".")) {
      kind = kind(tokens.key(first));
      first += tokens.is(first + 1, "::") ? 2 : 1;
    } else if (tokens.is(first + 1, ".", "*")) {
      kind = ObjectKind.DATABASE;
    }
    boolean named = on > 0 && tokens.get(first).kind() != Token.Kind.SYMBOL;
    List<Name> objects = named ? scan.names(first) : List.of();
    for (Name object : objects) {
      scan.add(Operation.PRIVILEGE, kind, Optional.of(object), tokens.key(at), grantees);
    }
    if (objects.isEmpty()) {
      scan.add(Operation.PRIVILEGE, tokens.key(at), grantees);
    }
  }
}
