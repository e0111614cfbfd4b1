package dev.sqlguard.features.sql.effect;

import com.google.common.base.Ascii;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.sql.Effect.ObjectKind;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.text.WordList;
import java.util.Optional;
import java.util.Set;

/** Reads the statements about a session: transactions, settings, variables and pragmas. */
final class Sessions {
  private static final Set<String> TRANSACTION_WORDS =
      WordList.words(Sessions.class, "transaction-words.txt");
  private static final Set<String> INSPECTING =
      WordList.words(Sessions.class, "pragmas-inspecting.txt");
  private static final Set<String> VALUED = WordList.words(Sessions.class, "pragmas-valued.txt");
  private static final Set<String> SCOPES =
      Set.of("SESSION", "LOCAL", "GLOBAL", "PERSIST", "PERSIST_ONLY", "CURRENT", "DEFAULT");
  private static final Set<String> DEFAULT_SCHEMA =
      Set.of("search_path", "schema", "@@dataset_id", "@@dataset_project_id");
  private static final Set<String> IDENTITIES = Set.of("ROLE", "AUTHORIZATION", "PASSWORD");

  private Sessions() {}

  /** Reads the statement if it is of this family, and says whether it was. */
  static boolean read(Scan scan) {
    switch (scan.tokens.key(0)) {
      case "BEGIN", "START", "COMMIT", "ROLLBACK", "END", "ABORT", "SAVEPOINT", "RELEASE", "SAVE" ->
          transaction(scan);
      case "SET" -> set(scan);
      case "USE" -> use(scan);
      case "PRAGMA" -> pragma(scan, 0);
      case "DECLARE" -> declare(scan);
      default -> {
        return false;
      }
    }
    return true;
  }

  private static void transaction(Scan scan) {
    Tokens tokens = scan.tokens;
    String verb = tokens.key(0);
    int end = scan.skip(1, TRANSACTION_WORDS);
    boolean takesName =
        Set.of("SAVEPOINT", "TO", "RELEASE", "TRAN", "TRANSACTION", "NAME")
            .contains(tokens.key(end - 1));
    if (tokens.find(1, "EXCLUSIVE", "IMMEDIATE") > 0 && end == tokens.size()) {
      scan.add(Operation.LOCK, verb + " " + tokens.key(1), "");
    } else if (tokens.is(1, "PREPARED") || (verb.equals("START") && !tokens.is(1, "TRANSACTION"))) {
      scan.add(Operation.SIDE_EFFECT, verb + " " + tokens.key(1), "");
    } else if (end < tokens.size() - (takesName ? 1 : 0)) {
      scan.add(Operation.UNKNOWN, verb, "it is part of a block of procedural code");
      Queries.scanExpressions(scan, 1);
    } else if (tokens.find(1, "WRITE") > 0) {
      scan.add(Operation.SETTING, verb, "READ WRITE");
    } else {
      scan.add(Operation.TRANSACTION, verb, "");
    }
  }

  private static void set(Scan scan) {
    Tokens tokens = scan.tokens;
    int at = scan.skip(1, SCOPES);
    String name = scan.name(at).map(Name::qualified).orElse("");
    boolean oneTransaction =
        tokens.is(1, "TRANSACTION")
            && scan.skip(1, TRANSACTION_WORDS) == tokens.size()
            && tokens.find(1, "WRITE") < 0;
    if (oneTransaction || (tokens.is(1, "NOCOUNT") && tokens.size() == 3)) {
      scan.add(Operation.TRANSACTION, "SET " + tokens.key(1), "");
      return;
    }
    if (IDENTITIES.contains(tokens.key(at))) {
      scan.add(Operation.PRIVILEGE, "SET " + tokens.key(at), tokens.get(at + 1).text());
      return;
    }
    if (DEFAULT_SCHEMA.contains(Ascii.toLowerCase(name))) {
      searchPath(scan, scan.skip(at + 1, Set.of("TO", "=")));
    }
    if (!isScriptVariable(scan, at)) {
      scan.add(Operation.SETTING, at > 1 ? "SET " + tokens.key(1) : "SET", name);
    }
    Queries.scanExpressions(scan, at + 1);
  }

  /** Adds a switch to the schema named at {@code value}. */
  static void searchPath(Scan scan, int value) {
    scan.add(
        Operation.USE, ObjectKind.SCHEMA, scan.name(value), "SET", scan.tokens.get(value).text());
  }

  /** Whether the variable ends with the text that declares it, and so leaves nothing changed. */
  private static boolean isScriptVariable(Scan scan, int at) {
    Token name = scan.tokens.get(at);
    return scan.dialect == Dialect.BIGQUERY
        ? name.isName()
        : scan.mayBe(Dialect.SQLSERVER)
            && name.kind() == Token.Kind.PLACEHOLDER
            && (scan.dialect == Dialect.SQLSERVER || scan.tokens.is(0, "DECLARE"));
  }

  private static void declare(Scan scan) {
    if (scan.tokens.find(1, "CURSOR") > 0 || !isScriptVariable(scan, 1)) {
      scan.add(Operation.SIDE_EFFECT, "DECLARE", scan.tokens.get(1).text());
    }
    if (scan.tokens.find(1, "TABLE") < 0 || scan.tokens.find(1, "=", "FOR") > 0) {
      Queries.scanExpressions(scan, 2);
    }
  }

  private static void use(Scan scan) {
    Tokens tokens = scan.tokens;
    boolean typed = tokens.get(2).kind() != Token.Kind.SYMBOL;
    Optional<Name> name = scan.name(typed ? 2 : 1);
    String detail = name.map(Name::qualified).orElse("");
    String what = typed ? tokens.key(1) : "DATABASE";
    switch (name.isEmpty() ? "" : what) {
      case "DATABASE", "SCHEMA" ->
          scan.add(Operation.USE, Definitions.kind(what), name, "USE", detail);
      case "ROLE", "SECONDARY" -> scan.add(Operation.PRIVILEGE, "USE ROLE", detail);
      case "WAREHOUSE" -> scan.add(Operation.SETTING, "USE WAREHOUSE", detail);
      default -> scan.add(Operation.UNKNOWN, "USE", "what it switches to cannot be told");
    }
  }

  static void pragma(Scan scan, int at) {
    String name = Ascii.toLowerCase(scan.name(at + 1).map(Name::name).orElse(""));
    boolean argument = scan.nameEnd(at + 1) < scan.tokens.size();
    if (VALUED.contains(name)) {
      if (argument) {
        scan.add(Operation.SETTING, "PRAGMA", name);
      }
    } else if (Set.of("optimize", "incremental_vacuum", "wal_checkpoint", "shrink_memory")
        .contains(name)) {
      scan.add(Operation.MAINTENANCE, "PRAGMA", name);
    } else if (!INSPECTING.contains(name)) {
      scan.add(Operation.UNKNOWN, "PRAGMA", "the pragma " + name + " is not known");
    }
  }
}
