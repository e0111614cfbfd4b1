package dev.sqlguard.features.sql.effect;

import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Effect.ObjectKind;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Operation;
import java.util.BitSet;
import java.util.Optional;
import java.util.Set;

/** Finds the writes, locks and calls anywhere in a query or a data-changing statement. */
final class Queries {
  private static final Set<String> QUERY_STARTS =
      Set.of("SELECT", "WITH", "VALUES", "TABLE", "FROM", "(");

  /** After these an unreserved word such as PostgreSQL's {@code delete} is a column. */
  private static final Set<String> BEFORE_COLUMN = Set.of("SELECT", "DISTINCT", "ALL");

  private static final Set<String> TEMPORARY = Set.of("TEMP", "TEMPORARY", "LOCAL", "GLOBAL");
  private static final Set<String> DEFINED = Set.of("TABLE", "DATABASE", "SCHEMA", "VIEW", "USER");

  private static final int LONGEST_CYCLE_CLAUSE = 24;

  private final Scan scan;
  private final Tokens tokens;
  private final RowWrites writes;

  /** Words after a dot or AS, which are names even when spelled like keywords. */
  private final BitSet labels = new BitSet();

  /** Where a statement must start: first, and after the last CTE of each WITH. */
  private final BitSet starts = new BitSet();

  private boolean output;

  private Queries(Scan scan) {
    this.scan = scan;
    tokens = scan.tokens;
    writes = new RowWrites(scan);
  }

  /** Scans a statement that starts at {@code from}. */
  static void scan(Scan scan, int from) {
    Queries queries = new Queries(scan);
    int first = scan.skip(from, Set.of("("));
    queries.starts.set(first);
    queries.run(from);
  }

  /** Scans the rest of a statement of another kind for subqueries and calls. */
  static void scanExpressions(Scan scan, int from) {
    new Queries(scan).run(from);
  }

  private void run(int from) {
    Calls calls = new Calls(scan, labels);
    for (int i = from; i < tokens.size(); i++) {
      if (i > from && (tokens.is(i - 1, ".") || (key(i - 1).equals("AS") && !starts.get(i)))) {
        labels.set(i, tokens.get(i).isName());
      }
      if (starts.get(i) && !QUERY_STARTS.contains(key(i)) && !writes.statement(i)) {
        scan.add(Operation.UNKNOWN, key(i), "it holds a statement of no known kind");
      } else if (!scan.settled.get(i)) {
        keyword(i);
        calls.check(i);
      }
    }
    // A statement that changes rows locks them anyway.
    if (writes.any()) {
      scan.effects.removeIf(
          effect -> effect.operation() == Operation.LOCK && !Calls.isCall(effect));
    }
  }

  private String key(int at) {
    return at >= 0 && labels.get(at) ? "" : tokens.key(at);
  }

  private void keyword(int at) {
    String key = key(at);
    switch (key) {
      case "WITH" -> commonTables(at);
      case "INSERT", "UPDATE", "DELETE", "MERGE" -> {
        if (!writes.clause(at, key(at - 1)) && looksLikeStatement(at)) {
          writes.statement(at);
        }
      }
      case "EXEC", "EXECUTE" -> {
        if (scan.dialect == Dialect.SQLSERVER
            || (scan.dialect == Dialect.UNKNOWN && writes.any())) {
          scan.add(
              Operation.UNKNOWN, key, "it runs code that is not in view", tokens.span(at, at + 2));
        }
      }
      case "OUTPUT" -> output = writes.any();
      case "INTO" -> into(at);
      case "->>" -> {
        if (scan.dialect == Dialect.SNOWFLAKE) {
          scan.add(Operation.UNKNOWN, key, "it pipes into a statement of no known kind");
        }
      }
      case "EXPORT" -> {
        if (tokens.is(at - 1, "|>")) {
          scan.add(Operation.EXPORT, "EXPORT DATA", scan.firstString(at));
        }
      }
      case "FOR" -> rowLock(at);
      case "LOCK" -> lockIf(tokens.is(at + 1, "IN", "SHARE"), "LOCK IN SHARE MODE", at, at + 4);
      case "UPDLOCK", "XLOCK", "TABLOCK", "TABLOCKX", "HOLDLOCK" ->
          lockIf(scan.mayBe(Dialect.SQLSERVER), key, at, at + 1);
      case "NEXT" -> {
        if (tokens.is(at + 1, "VALUE", "FOR")) {
          String sequence = scan.name(at + 3).map(Name::qualified).orElse("");
          scan.add(Operation.SIDE_EFFECT, "NEXT VALUE FOR", sequence, tokens.span(at, at + 4));
        }
      }
      case ":=" -> {
        Token variable = tokens.get(at - 1);
        if (!variable.isName() || scan.dialect == Dialect.MYSQL) {
          scan.add(Operation.SETTING, ":=", variable.text(), tokens.span(at - 1, at + 1));
        }
      }
      case "DROP", "ALTER", "CREATE", "TRUNCATE" -> {
        if (DEFINED.contains(tokens.key(at + 1))) {
          scan.add(Operation.UNKNOWN, key, "it stands inside a query", tokens.span(at, at + 2));
        }
      }
      default -> {}
    }
  }

  private boolean looksLikeStatement(int at) {
    String before = key(at - 1);
    boolean operator = tokens.get(at - 1).kind() == Token.Kind.SYMBOL && !"()".contains(before);
    if (operator || BEFORE_COLUMN.contains(before)) {
      return false;
    }
    // SQL Server reserves these words, and lets them stand without INTO or FROM.
    if (scan.dialect == Dialect.SQLSERVER
        && !tokens.is(at + 1, "JOIN")
        && !tokens.is(at + 1, "UNION")) {
      return true;
    }
    return switch (tokens.key(at)) {
      case "DELETE" -> tokens.is(at + 1, "FROM");
      case "UPDATE" -> {
        int end = scan.nameEnd(scan.skipGuards(at + 1));
        end += tokens.is(end, "*") ? 1 : 0;
        yield tokens.is(end, "SET") || tokens.is(end + 1, "SET") || tokens.is(end + 2, "SET");
      }
      default -> tokens.is(at + 1, "INTO");
    };
  }

  /** Walks a list of CTEs, to settle their names and to find the statement after them. */
  private void commonTables(int with) {
    boolean recursive = tokens.is(with + 1, "RECURSIVE") && !tokens.is(with + 2, "AS");
    int at = recursive && !tokens.is(with + 2, "(") ? with + 1 : with;
    do {
      int name = at + 1;
      int as = tokens.is(name + 1, "(") ? tokens.next(name + 1) : name + 1;
      int body = scan.skip(as + 1, Set.of("NOT", "MATERIALIZED"));
      if (!tokens.is(as, "AS") || !tokens.is(body, "(") || tokens.is(name, "ORDINALITY")) {
        // Not a list after all, or ClickHouse's WITH of expressions: a SELECT must follow.
        if (starts.get(with)) {
          int main = tokens.find(name, "SELECT", "INSERT", "UPDATE", "DELETE", "MERGE", "CALL");
          expectStatement(main < 0 ? tokens.size() : main);
        }
        return;
      }
      scan.settled.set(name, body);
      writes.commonTable(tokens.get(name).text(), body);
      expectStatement(body);
      at = afterSearchAndCycle(tokens.next(body));
    } while (tokens.is(at, ",") && !tokens.is(at + 1, "SELECT"));
    expectStatement(tokens.is(at, ",") ? at + 1 : at);
  }

  private void expectStatement(int at) {
    int first = scan.skip(at, Set.of("("));
    if (first >= tokens.size()) {
      scan.add(Operation.UNKNOWN, "WITH", "no statement follows it");
    }
    starts.set(first);
  }

  private int afterSearchAndCycle(int from) {
    int at = from;
    if (tokens.is(at, "SEARCH")) {
      at = afterColumns(at + 4) + 2;
    }
    if (tokens.is(at, "CYCLE")) {
      at = afterColumns(at + 1);
      int using = at;
      while (!tokens.is(using, "USING") && using < at + LONGEST_CYCLE_CLAUSE) {
        using++;
      }
      at = tokens.is(at, "SET") ? using + 2 : at + 1;
    }
    return at;
  }

  private int afterColumns(int first) {
    int at = first + 1;
    while (tokens.is(at, ",")) {
      at += 2;
    }
    return at;
  }

  private void into(int at) {
    Token next = tokens.get(at + 1);
    if ((next.is("OUTFILE") || next.is("DUMPFILE")) && !tokens.is(at + 2, "FROM")) {
      String file = tokens.get(at + 2).text();
      scan.add(Operation.EXPORT, "INTO " + next.key(), file, tokens.span(at, at + 3));
    } else if (writes.further(at, output)) {
      return;
    } else if (!next.isName()) {
      scan.add(Operation.SETTING, "INTO", next.text(), tokens.span(at, at + 2));
    } else {
      int name = scan.skip(scan.skip(at + 1, TEMPORARY), Set.of("UNLOGGED", "TABLE"));
      Optional<Name> table = scan.name(name);
      ObjectKind kind =
          TEMPORARY.contains(next.key())
              ? ObjectKind.TEMPORARY_TABLE
              : table.map(Scan::tableKind).orElse(ObjectKind.TABLE);
      Span span = tokens.span(at, scan.nameEnd(name));
      scan.effects.add(new Effect(Operation.CREATE, kind, table, "SELECT INTO", "", span));
    }
  }

  private void rowLock(int at) {
    int last = tokens.is(at + 1, "NO", "KEY") ? at + 3 : tokens.is(at + 1, "KEY") ? at + 2 : at + 1;
    if (tokens.is(last, "UPDATE") || tokens.is(last, "SHARE")) {
      scan.settled.set(last);
      lockIf(true, "FOR " + tokens.key(last), at, last + 1);
    }
  }

  private void lockIf(boolean locks, String keyword, int from, int to) {
    if (locks) {
      scan.add(Operation.LOCK, keyword, "", tokens.span(from, to));
    }
  }
}
