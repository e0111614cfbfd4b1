package dev.sqlguard.features.sql.effect;

import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Effect.ObjectKind;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Operation;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads ALTER, and each action of an ALTER TABLE on its own. */
final class Alterations {
  private static final Set<String> NOT_COLUMNS =
      Set.of(
          "CONSTRAINT",
          "PRIMARY",
          "FOREIGN",
          "UNIQUE",
          "CHECK",
          "INDEX",
          "KEY",
          "DEFAULT",
          "PARTITION",
          "FULLTEXT",
          "SPATIAL",
          "CLUSTERING",
          "SYSTEM",
          "PERIOD",
          "TO",
          "AS");
  private static final Set<String> COLUMN_ACTIONS =
      Set.of("ADD", "ALTER", "MODIFY", "CHANGE", "RENAME");

  private final Scan scan;
  private final Tokens tokens;
  private final Optional<Name> table;
  private boolean droppingColumns;

  private Alterations(Scan scan, Optional<Name> table) {
    this.scan = scan;
    tokens = scan.tokens;
    this.table = table;
  }

  static void alter(Scan scan, int at) {
    Tokens tokens = scan.tokens;
    int object = Definitions.object(tokens, at);
    int name = scan.skipGuards(object + 1);
    String what = tokens.key(object);
    if (Set.of("SYSTEM", "SESSION", "ACCOUNT", "INSTANCE").contains(what)) {
      scan.add(Operation.SETTING, "ALTER " + what, tokens.get(object + 2).text());
    } else if (!what.equals("TABLE")) {
      Definitions.named(
          scan, Operation.ALTER, object, Definitions.kind(what), scan.name(name), "ALTER");
    } else {
      Alterations actions = new Alterations(scan, scan.name(name));
      int start = scan.skip(scan.nameEnd(name), Set.of("*"));
      do {
        int comma = tokens.find(start, ",");
        int end = comma < 0 ? tokens.size() : comma;
        actions.action(Math.min(start, end), end);
        start = end + 1;
      } while (start < tokens.size());
    }
  }

  private void action(int from, int to) {
    // MariaDB allows WAIT n or NOWAIT before the first action.
    int at = tokens.is(from, "WAIT") ? from + 2 : scan.skip(from, Set.of("NOWAIT"));
    String verb = tokens.key(at);
    boolean explicit = tokens.is(at + 1, "COLUMN");
    int subject = scan.skipGuards(explicit ? at + 2 : at + 1);
    String next = tokens.key(at + 1);
    // Unreserved words such as "period" are columns when nothing but an option follows.
    boolean alone =
        subject + 1 >= to
            || tokens.is(subject + 1, "CASCADE")
            || tokens.is(subject + 1, "RESTRICT");
    boolean column = explicit || !NOT_COLUMNS.contains(next) || (verb.equals("DROP") && alone);
    boolean listed =
        (droppingColumns || tokens.is(at, "COLUMN"))
            && scan.skipGuards(tokens.is(at, "COLUMN") ? at + 1 : at) + 1 == to;
    droppingColumns = listed || (verb.equals("DROP") && column);
    if (listed) {
      add(Operation.DROP, ObjectKind.COLUMN, "DROP COLUMN", tokens.get(to - 1).text(), from, to);
    } else if (droppingColumns) {
      List<Name> columns =
          tokens.is(subject, "(") ? scan.names(subject + 1) : scan.name(subject).stream().toList();
      for (Name name : columns) {
        add(Operation.DROP, ObjectKind.COLUMN, "DROP COLUMN", name.name(), from, to);
      }
      if (columns.isEmpty()) {
        scan.add(Operation.UNKNOWN, "ALTER TABLE", "what it drops cannot be told");
      }
    } else if (next.equals("PARTITION") && (verb.equals("DROP") || verb.equals("TRUNCATE"))) {
      String partition = tokens.get(scan.skipGuards(at + 2)).text();
      add(Operation.valueOf(verb), ObjectKind.TABLE, verb + " PARTITION", partition, from, to);
    } else if (verb.equals("DELETE") || verb.equals("UPDATE")) {
      add(Operation.valueOf(verb), ObjectKind.TABLE, "ALTER TABLE " + verb, "", from, to);
    } else if (verb.equals("OWNER")) {
      add(Operation.PRIVILEGE, ObjectKind.TABLE, "OWNER TO", tokens.get(at + 2).text(), from, to);
    } else if (COLUMN_ACTIONS.contains(verb) && column) {
      String name = tokens.get(tokens.is(subject, "(") ? subject + 1 : subject).text();
      add(Operation.ALTER, ObjectKind.COLUMN, "ALTER TABLE " + verb + " COLUMN", name, from, to);
      evaluated(subject, to);
    } else {
      boolean named = NOT_COLUMNS.contains(next) && at + 2 < to && tokens.get(at + 2).isName();
      String detail = named ? scan.name(at + 2).map(Name::qualified).orElse("") : "";
      String words = verb + (named && next.length() > 2 ? " " + next : "");
      add(Operation.ALTER, ObjectKind.TABLE, ("ALTER TABLE " + words).strip(), detail, from, to);
    }
  }

  /** A new default or a conversion is computed for every row, so its calls happen now. */
  private void evaluated(int from, int to) {
    for (int at = from; at < to - 1; at++) {
      if (tokens.is(at, "USING") || (tokens.is(at, "DEFAULT") && !tokens.is(at - 1, "SET"))) {
        Scan expression = scan.part(at + 1, to);
        Queries.scanExpressions(expression, 0);
        expression.effects.stream().filter(Calls::isCall).forEach(scan.effects::add);
        return;
      }
    }
  }

  private void add(
      Operation operation, ObjectKind kind, String keyword, String detail, int from, int to) {
    scan.effects.add(new Effect(operation, kind, table, keyword, detail, tokens.span(from, to)));
  }
}
