package dev.sqlguard.features.lex;

import dev.sqlguard.features.text.WordList;
import java.util.List;
import java.util.Set;

/** Splits SQL Server text, where a reserved word starts a statement without any semicolon. */
final class Batches {
  private static final Set<String> STARTERS = WordList.words(Batches.class, "batch-starters.txt");
  private static final Set<String> BEFORE_SUBQUERY =
      Set.of("UNION", "ALL", "EXCEPT", "INTERSECT", "AS", "FOR");
  private static final Set<String> PRIVILEGES = Set.of("GRANT", "REVOKE", "DENY");
  private static final Set<String> BEFORE_OPERAND =
      Set.of(
          ".",
          ",",
          "=",
          "<",
          ">",
          "+",
          "-",
          "/",
          "SELECT",
          "DISTINCT",
          "AS",
          "BY",
          "WHERE",
          "AND",
          "OR",
          "ON",
          "FROM",
          "JOIN",
          "WHEN",
          "THEN");
  private static final Set<String> AFTER_OPERAND =
      Set.of(",", ".", "=", "<", ">", "/", "AS", "WHERE");
  private static final Set<String> UNRESERVED_STARTS =
      Set.of(
          "DISABLE TRIGGER", "ENABLE TRIGGER", "ADD SIGNATURE", "ADD COUNTER", "ADD SENSITIVITY");
  private static final Set<String> TAKE_ON_OR_OFF = Set.of("SET", "ALTER", "CREATE");
  private static final Set<String> OBJECTS =
      Set.of(
          "TABLE",
          "VIEW",
          "DATABASE",
          "SCHEMA",
          "PROCEDURE",
          "PROC",
          "FUNCTION",
          "TRIGGER",
          "USER",
          "LOGIN",
          "ROLE",
          "SERVER",
          "SEQUENCE");

  private final Tokens tokens;
  private String verb = "";
  private boolean awaitsClause;
  private int cases;

  private Batches(Tokens tokens) {
    this.tokens = tokens;
  }

  static void split(String text, Tokens tokens, List<Tokens> into) {
    Batches batch = new Batches(tokens);
    int start = 0;
    boolean routine = false;
    for (int i = 0; i < tokens.size(); i = tokens.next(i)) {
      boolean go = tokens.is(i, "GO") && standsOnItsLine(text, tokens, i);
      if (go || (i > start && !routine && batch.starts(i))) {
        if (i > start) {
          into.add(new Tokens(tokens.list().subList(start, i)));
        }
        start = go ? i + 1 : i;
      }
      if (i == start) {
        batch.begin(i);
        // A routine is the first statement of its batch, and takes all the rest.
        routine = (i == 0 || tokens.is(i - 1, "GO")) && Statements.definesRoutine(tokens.list(), i);
      }
    }
    if (start < tokens.size()) {
      into.add(start == 0 ? tokens : new Tokens(tokens.list().subList(start, tokens.size())));
    }
  }

  private static boolean standsOnItsLine(String text, Tokens tokens, int at) {
    return (at == 0 || breaksLine(text, tokens, at - 1))
        && (at == tokens.size() - 1 || breaksLine(text, tokens, at));
  }

  private static boolean breaksLine(String text, Tokens tokens, int after) {
    return text.substring(tokens.get(after).span().end(), tokens.get(after + 1).span().start())
        .contains("\n");
  }

  private void begin(int at) {
    verb = tokens.key(at);
    awaitsClause = true;
    cases = 0;
  }

  private boolean starts(int at) {
    String key = tokens.key(at);
    if (key.equals("CASE")) {
      cases++;
    } else if (cases > 0 && (key.equals("ELSE") || key.equals("END"))) {
      cases -= key.equals("END") ? 1 : 0;
      return false;
    } else if (key.equals("VALUES") || (key.equals("TO") && PRIVILEGES.contains(verb))) {
      awaitsClause = false;
    } else if (key.equals("FROM") && verb.equals("REVOKE")) {
      awaitsClause = false;
    } else if (key.equals("WITH")) {
      int after = tokens.is(at + 2, "(") ? tokens.next(at + 2) : at + 2;
      return tokens.get(at + 1).isName()
          && tokens.is(after, "AS", "(")
          && !tokens.is(at - 1, "AS")
          && !(verb.equals("INSERT") && awaitsClause);
    }
    // These start a statement too, though only the next word shows it.
    if (UNRESERVED_STARTS.contains(key + " " + tokens.key(at + 1))) {
      return !verb.equals("ALTER");
    }
    return STARTERS.contains(key) && !continues(at, key) && !isOperand(at);
  }

  /** Other engines reserve fewer words, so that {@code open} may be a column. */
  private boolean isOperand(int at) {
    String before = tokens.key(at - 1);
    return (BEFORE_OPERAND.contains(before)
            && !(before.equals("ON") && TAKE_ON_OR_OFF.contains(verb)))
        || AFTER_OPERAND.contains(tokens.key(at + 1))
        || (tokens.is(at + 1, "FROM") && !tokens.is(at, "DELETE") && !tokens.is(at, "FETCH"));
  }

  /** Whether a word that could start a statement is a clause of the current one. */
  private boolean continues(int at, String key) {
    String before = tokens.key(at - 1);
    if (PRIVILEGES.contains(verb) && (awaitsClause || before.equals("WITH"))) {
      return true;
    }
    boolean definition = verb.equals("ALTER") || verb.equals("CREATE");
    return switch (key) {
      case "SELECT" -> BEFORE_SUBQUERY.contains(before) || takes("INSERT") || isCteBody(at);
      case "INSERT", "UPDATE", "DELETE" ->
          before.equals("THEN")
              || before.equals("BULK")
              || tokens.is(at, "UPDATE", "SET")
              || tokens.is(at + 2, "=")
              || (before.equals("KEY") && tokens.is(at - 2, "DUPLICATE"))
              || tokens.is(at - 3, "FOR", "NO")
              || before.equals("FOR")
              || (definition && before.equals("ON") && isReferentialAction(at + 1))
              || isCteBody(at);
      case "MERGE" -> tokens.is(at + 1, "JOIN") || tokens.is(at + 1, "UNION") || isCteBody(at);
      case "EXEC", "EXECUTE" -> takes("INSERT");
      case "SET" ->
          before.equals("UPDATE")
              || before.equals("DELETE")
              || before.equals("CHARACTER")
              || takes("UPDATE")
              || takes("INSERT")
              || (verb.equals("ALTER") && tokens.get(at + 1).kind() != Token.Kind.PLACEHOLDER)
              || verb.equals("WITH");
      case "ALTER", "DROP" ->
          before.equals("OR") || (verb.equals("ALTER") && !OBJECTS.contains(tokens.key(at + 1)));
      case "IF" -> tokens.is(at + 1, "NOT", "EXISTS") ? !tokens.is(at + 3, "(") : isIfExists(at);
      case "FETCH" ->
          !tokens.is(at + 2, "FROM") && (tokens.is(at + 1, "FIRST") || tokens.is(at + 1, "NEXT"));
      case "USE" -> tokens.is(at + 1, "INDEX") || tokens.is(at + 1, "KEY");
      case "TRUNCATE" -> !tokens.is(at + 1, "TABLE");
      case "COMMIT" -> verb.equals("CREATE") && before.equals("ON");
      case "ROLLBACK" -> before.equals("WITH");
      default -> false;
    };
  }

  private boolean isIfExists(int at) {
    return tokens.is(at + 1, "EXISTS") && !tokens.is(at + 2, "(");
  }

  private boolean isReferentialAction(int at) {
    return tokens.is(at, "CASCADE")
        || tokens.is(at, "RESTRICT")
        || tokens.is(at, "SET")
        || tokens.is(at, "NO", "ACTION");
  }

  private boolean isCteBody(int at) {
    if (verb.equals("WITH")
        ? tokens.is(at, "SELECT") || followsCte(at)
        : verb.equals("CREATE") && followsCte(at)) {
      begin(at);
      return true;
    }
    return false;
  }

  private boolean followsCte(int at) {
    String before = tokens.is(at - 1, ")") ? tokens.key(tokens.partner(at - 1) - 1) : "";
    return before.equals("AS") || before.equals("MATERIALIZED") || tokens.is(at - 2, "USING");
  }

  /** Whether the current statement is an {@code owner} that still lacks its one main clause. */
  private boolean takes(String owner) {
    if (verb.equals(owner) && awaitsClause) {
      awaitsClause = false;
      return true;
    }
    return false;
  }
}
