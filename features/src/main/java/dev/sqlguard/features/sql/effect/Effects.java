package dev.sqlguard.features.sql.effect;

import com.google.common.base.Ascii;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Effect.ObjectKind;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.text.WordList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Says what a statement does, from its tokens alone.
 *
 * <p>No grammar covers six engines, and a proof needs none. A statement that starts as a query can
 * write only through a few reserved words and through function calls. Both show in the tokens
 * wherever they stand, and if the rest is not valid the engine refuses it. Any other statement is
 * known by its first words, or else is unknown.
 */
public final class Effects {
  private static final Map<String, Operation> VERBS = OperationLists.load("verbs.txt");
  private static final Set<String> EXPLAINABLE = WordList.words(Effects.class, "explainable.txt");
  private static final Set<String> DESCRIBING_PROCEDURES =
      WordList.words(Effects.class, "describing-procedures.txt");
  private static final Set<String> OFF = Set.of("FALSE", "OFF");
  private static final Set<String> BEFORE_MAINTAINED =
      Set.of(
          "FULL",
          "FREEZE",
          "VERBOSE",
          "ANALYZE",
          "TABLE",
          "TABLES",
          "INDEX",
          "MATERIALIZED",
          "VIEW",
          "CONCURRENTLY",
          "LOCAL",
          "NO_WRITE_TO_BINLOG",
          "STATISTICS",
          "ONLY",
          "SCHEMA",
          "DATABASE");

  private Effects() {}

  /** The effects of a statement. With none, it is a proved read. */
  public static List<Effect> of(Tokens tokens, Dialect dialect) {
    return of(tokens, dialect, dialect);
  }

  /** Whether the engine has a harmless function of this name. */
  public static boolean isBuiltIn(String function, Dialect dialect) {
    return Functions.isHarmless(Ascii.toLowerCase(function), dialect);
  }

  /** The function, as written, of whose call the effect says only that it is not known. */
  public static Optional<String> unknownFunction(Effect effect) {
    return Calls.unknownFunction(effect);
  }

  /** The effects of a statement in one dialect that may call the functions of another. */
  static List<Effect> of(Tokens tokens, Dialect dialect, Dialect functions) {
    Scan scan = new Scan(tokens, dialect, functions);
    statement(scan, 0);
    Counterparts.add(scan);
    BuriedDrops.add(scan);
    if (!tokens.wellFormed()) {
      Optional<Token> broken =
          tokens.list().stream().filter(token -> token.kind() == Token.Kind.BROKEN).findFirst();
      scan.add(
          Operation.UNKNOWN,
          "",
          broken.map(Token::text).orElse("its parentheses do not match"),
          broken.map(Token::span).orElse(tokens.span()));
    }
    return List.copyOf(new LinkedHashSet<>(scan.effects));
  }

  private static void statement(Scan scan, int at) {
    String verb = scan.tokens.key(at);
    switch (verb) {
      case "SELECT", "WITH", "VALUES", "TABLE", "FROM", "(" -> Queries.scan(scan, at);
      case "INSERT", "REPLACE", "UPSERT", "DELETE", "MERGE" -> Queries.scan(scan, at);
      case "UPDATE" -> {
        if (scan.tokens.is(at + 1, "STATISTICS") && !scan.tokens.is(at + 2, "SET")) {
          listed(scan, at, Operation.MAINTENANCE);
        } else {
          Queries.scan(scan, at);
        }
      }
      case "CREATE" -> Definitions.create(scan, at);
      case "DROP" -> Definitions.drop(scan, at);
      case "TRUNCATE" -> Definitions.truncate(scan, at);
      case "RENAME", "COMMENT", "UNDROP" -> Definitions.other(scan, at);
      case "ALTER" -> Alterations.alter(scan, at);
      case "GRANT", "REVOKE", "DENY" -> Definitions.grant(scan, at);
      default -> {
        if (at > 0 || !(wrapper(scan) || Sessions.read(scan) || Transfers.read(scan))) {
          listed(scan, at, VERBS.getOrDefault(verb, Operation.UNKNOWN));
        }
      }
    }
  }

  /** Handles the statements that only look, or that hold another. */
  private static boolean wrapper(Scan scan) {
    Tokens tokens = scan.tokens;
    if (scan.dialect == Dialect.SQLSERVER) {
      if (describesOnly(scan)) {
        return true;
      }
      // Any other first word is the name of a procedure to run.
      if (Set.of("IF", "ELSE", "PRINT", "RETURN", "RAISERROR", "THROW").contains(tokens.key(0))) {
        Queries.scanExpressions(scan, 1);
        return true;
      }
      return false;
    }
    if (scan.dialect == Dialect.UNKNOWN && describesOnly(scan)) {
      return true;
    }
    switch (tokens.key(0)) {
      case "EXPLAIN", "DESCRIBE", "DESC" -> explain(scan);
      case "LIST", "LS" -> {
        return scan.mayBe(Dialect.SNOWFLAKE) && tokens.get(1).kind() == Token.Kind.VARIABLE;
      }
      case "SHOW" -> {
        int filter = tokens.find(1, "WHERE", "LIKE", "FOR", "LIMIT");
        Queries.scanExpressions(scan, filter < 0 ? tokens.size() : filter);
      }
      case "CHECKSUM", "HELP", "SUMMARIZE" -> Queries.scanExpressions(scan, 1);
      case "ANALYZE" -> {
        int inner = inner(tokens);
        if (inner < 0 || tokens.is(inner, "TABLE") || !scan.mayBe(Dialect.MYSQL)) {
          return false;
        }
        statement(scan, inner);
      }
      case "SET" -> {
        int inner = tokens.is(1, "STATEMENT") ? tokens.find(2, "FOR") : -1;
        if (inner < 0) {
          return false;
        }
        scan.add(Operation.SETTING, "SET STATEMENT", tokens.get(2).text());
        statement(scan, inner + 1);
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  /**
   * SQL Server prefers its own procedures to any of the same name, and takes no call as an
   * argument.
   */
  private static boolean describesOnly(Scan scan) {
    Tokens tokens = scan.tokens;
    int at = tokens.is(0, "EXEC") || tokens.is(0, "EXECUTE") ? 1 : 0;
    int name = tokens.is(at, "SYS", ".") ? at + 2 : at;
    return DESCRIBING_PROCEDURES.contains(tokens.key(name)) && tokens.find(name, ".", "(") < 0;
  }

  private static void explain(Scan scan) {
    Tokens tokens = scan.tokens;
    int inner = inner(tokens);
    boolean runs = false;
    for (int i = 1; i < (inner < 0 ? tokens.size() : inner); i++) {
      String option = tokens.get(i).text();
      boolean on = !OFF.contains(tokens.key(i + 1)) && !tokens.get(i + 1).text().equals("0");
      runs |= on && (option.equalsIgnoreCase("analyze") || option.equalsIgnoreCase("analyse"));
      if (tokens.is(i, "INTO")) {
        scan.add(Operation.SETTING, "INTO", tokens.get(i + 1).text());
      }
    }
    if (runs && inner < 0) {
      scan.add(Operation.UNKNOWN, "EXPLAIN ANALYZE", "it runs a statement that is not known");
    } else if (runs || tokens.is(inner, "EXECUTE")) {
      statement(scan, inner);
    } else if (tokens.is(inner, "PRAGMA")) {
      // SQLite applies many pragmas while it compiles them.
      Sessions.pragma(scan, inner);
    } else if (inner > 0 && scan.mayBe(Dialect.MYSQL)) {
      // MySQL evaluates constant subqueries, and so their functions, while it plans.
      Scan planned = scan.part(0, tokens.size());
      statement(planned, inner);
      planned.effects.stream().filter(Calls::isCall).forEach(scan.effects::add);
    }
  }

  /** Where the statement after EXPLAIN and its options starts, or -1. */
  private static int inner(Tokens tokens) {
    for (int at = 1; at < tokens.size(); at = tokens.next(at)) {
      int first = at;
      while (tokens.is(first, "(")) {
        first++;
      }
      if (EXPLAINABLE.contains(tokens.key(first)) && !tokens.is(at - 1, ".")) {
        return at;
      }
    }
    return -1;
  }

  private static void listed(Scan scan, int at, Operation operation) {
    Tokens tokens = scan.tokens;
    String verb = tokens.key(at);
    if (operation == Operation.UNKNOWN) {
      String what = scan.name(at + 1).map(name -> " " + name.qualified()).orElse("");
      scan.add(
          operation,
          verb,
          VERBS.containsKey(verb)
              ? verb + what + " runs code that is not in view"
              : "it does not start like any known statement");
      return;
    }
    int name = tokens.is(at + 1, "(") ? tokens.next(at + 1) : at + 1;
    boolean onTables = operation == Operation.MAINTENANCE || operation == Operation.LOCK;
    var tables = scan.names(scan.skip(name, BEFORE_MAINTAINED));
    if (!onTables || tables.isEmpty()) {
      scan.add(operation, verb, scan.words(at + 1, Math.min(at + 4, tokens.size())));
      return;
    }
    ObjectKind kind = Definitions.kind(tokens.key(scan.skip(name, Set.of("MATERIALIZED"))));
    for (var table : tables) {
      scan.add(
          operation,
          kind == ObjectKind.OTHER ? ObjectKind.TABLE : kind,
          Optional.of(table),
          verb,
          "");
    }
  }
}
