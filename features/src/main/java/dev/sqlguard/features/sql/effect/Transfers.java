package dev.sqlguard.features.sql.effect;

import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.sql.Effect.ObjectKind;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Operation;
import java.util.Optional;
import java.util.Set;

/** Reads the statements that move data between a database and files. */
final class Transfers {
  private Transfers() {}

  /** Reads the statement if it is of this family, and says whether it was. */
  static boolean read(Scan scan) {
    Tokens tokens = scan.tokens;
    String verb = tokens.key(0);
    switch (verb) {
      case "COPY" -> {
        if (tokens.is(1, "INTO")) {
          copyInto(scan);
        } else {
          copy(scan);
        }
      }
      case "EXPORT" -> {
        scan.add(Operation.EXPORT, "EXPORT " + tokens.key(1), scan.firstString(uri(tokens)));
        int query = tokens.find(1, "AS");
        Queries.scanExpressions(scan, query < 0 ? tokens.size() : query + 1);
      }
      case "UNLOAD" -> {
        scan.add(Operation.EXPORT, verb, scan.firstString(tokens.find(1, "TO")));
        scan.add(Operation.UNKNOWN, verb, "its query is a string");
      }
      case "BACKUP", "DUMP" ->
          scan.add(Operation.EXPORT, ObjectKind.DATABASE, scan.name(2), verb, scan.firstString(1));
      case "VACUUM" -> {
        int into = tokens.find(1, "INTO");
        if (into < 0) {
          return false;
        }
        scan.add(
            Operation.EXPORT,
            ObjectKind.DATABASE,
            Optional.empty(),
            "VACUUM INTO",
            scan.firstString(into));
      }
      case "GET" -> scan.add(Operation.EXPORT, verb, scan.firstString(1));
      case "PUT" -> scan.add(Operation.FILE_ACCESS, verb, scan.firstString(1));
      case "ATTACH" -> {
        int as = tokens.find(1, "AS");
        Optional<Name> alias = as < 0 ? Optional.empty() : scan.name(as + 1);
        int file = scan.skip(1, Set.of("DATABASE"));
        scan.add(Operation.FILE_ACCESS, ObjectKind.DATABASE, alias, verb, tokens.get(file).text());
        Queries.scanExpressions(scan, file);
      }
      case "LOAD", "BULK" -> load(scan);
      default -> {
        return false;
      }
    }
    return true;
  }

  private static int uri(Tokens tokens) {
    for (int at = 0; at < tokens.size(); at++) {
      if (tokens.is(at, "URI", "=")) {
        return at;
      }
    }
    return 0;
  }

  private static void copy(Scan scan) {
    Tokens tokens = scan.tokens;
    int direction = tokens.find(1, "TO", "FROM");
    if (direction < 0) {
      scan.add(Operation.UNKNOWN, "COPY", "it has neither TO nor FROM");
      return;
    }
    Optional<Name> table = scan.name(tokens.is(1, "BINARY") ? 2 : 1);
    boolean program = tokens.is(direction + 1, "PROGRAM");
    Token place = tokens.get(direction + (program ? 2 : 1));
    boolean client = place.is("STDIN") || place.is("STDOUT");
    String keyword = program ? "COPY PROGRAM" : "COPY";
    if (tokens.is(direction, "FROM")) {
      scan.change(Operation.INSERT, table, "COPY", tokens.span());
      if (!client) {
        scan.add(Operation.FILE_ACCESS, keyword, place.text());
      }
    } else if (!client) {
      ObjectKind kind = table.isPresent() ? ObjectKind.TABLE : ObjectKind.OTHER;
      scan.add(Operation.EXPORT, kind, table, keyword, place.text());
    }
    if (program) {
      scan.add(Operation.UNKNOWN, keyword, "it runs a program on the server");
    }
    if (tokens.is(1, "(")) {
      Scan query = scan.part(1, direction);
      Queries.scan(query, 0);
      scan.effects.addAll(query.effects);
    }
  }

  private static void copyInto(Scan scan) {
    Tokens tokens = scan.tokens;
    int from = tokens.find(2, "FROM");
    Token target = tokens.get(2);
    if (target.isName()) {
      scan.change(Operation.INSERT, scan.name(2), "COPY INTO", tokens.span());
      scan.add(Operation.FILE_ACCESS, "COPY INTO", tokens.get(from + 1).text());
    } else {
      Optional<Name> table = from < 0 ? Optional.empty() : scan.name(from + 1);
      ObjectKind kind = table.isPresent() ? ObjectKind.TABLE : ObjectKind.OTHER;
      // Read in no dialect, a stage's path is several tokens.
      String place =
          target.kind() == Token.Kind.PLACEHOLDER
              ? "@" + scan.words(2, Math.max(from, 3)).replace(" ", "")
              : target.text();
      scan.add(Operation.EXPORT, kind, table, "COPY INTO", place);
    }
    if (from > 0) {
      Queries.scanExpressions(scan, from);
    }
  }

  private static void load(Scan scan) {
    Tokens tokens = scan.tokens;
    int into = tokens.is(0, "BULK") ? 1 : tokens.find(1, "INTO", "OVERWRITE");
    if (into < 0) {
      scan.add(Operation.UNKNOWN, "LOAD", "it loads code into the server");
      return;
    }
    String keyword = tokens.key(0) + " " + tokens.key(1);
    Optional<Name> table = scan.name(scan.skip(into + 1, Set.of("TABLE")));
    if (tokens.is(into, "OVERWRITE")) {
      scan.change(Operation.TRUNCATE, table, keyword, tokens.span());
    }
    scan.change(Operation.INSERT, table, keyword, tokens.span());
    scan.add(Operation.FILE_ACCESS, keyword, scan.firstString(1));
  }
}
