package dev.sqlguard.features.sql.code;

import com.google.common.collect.ImmutableSetMultimap;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.text.WordList;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Takes the control flow of PL/pgSQL and of MySQL's and SQLite's stored programs away, leaving the
 * statements and expressions that may run. What it does not know is left whole, and so is unknown.
 */
final class Blocks {
  private static final ImmutableSetMultimap<String, String> WORDS =
      WordList.classes(Blocks.class, "words.txt");

  record Plain(Tokens tokens, boolean yields) {}

  final List<Plain> found = new ArrayList<>();
  boolean branches;
  boolean loops;

  private final Dialect dialect;
  private final boolean procedural;
  private final Set<String> variables = new HashSet<>();
  private boolean declaring;

  Blocks(Dialect dialect, boolean procedural) {
    this.dialect = dialect;
    this.procedural = procedural;
  }

  /** Reads the text between two semicolons. */
  void read(Tokens tokens) {
    int at = 0;
    while (at < tokens.size()) {
      at = step(tokens, at);
    }
  }

  /** Reads one construct, and returns where the next starts. */
  private int step(Tokens tokens, int at) {
    String word = tokens.key(at);
    int end = tokens.size();
    if (tokens.is(at, "<<") && tokens.is(at + 2, ">>")) {
      return at + 3;
    } else if (tokens.get(at).isName() && tokens.is(at + 1, ":")) {
      return at + 2;
    } else if (word.equals("BEGIN")) {
      declaring = false;
      expression(tokens, at, at, false);
      int atomic = tokens.is(at + 1, "NOT") ? at + 2 : at + 1;
      return tokens.is(atomic, "ATOMIC") ? atomic + 1 : at + 1;
    } else if (word.equals("DECLARE")) {
      declaring = dialect == Dialect.POSTGRESQL;
      return declaring ? at + 1 : declaration(tokens, at + 1);
    } else if (declaring) {
      return declaration(tokens, at);
    } else if (assignment(tokens, at) > 0) {
      assign(tokens, at, assignment(tokens, at));
      return end;
    }
    switch (word) {
      case "END" -> {
        int next = WORDS.get("closed").contains(tokens.key(at + 1)) ? at + 2 : at + 1;
        return next + 1 == end && tokens.get(next).isName() ? end : next;
      }
      case "ELSE", "EXCEPTION", "LOOP", "REPEAT" -> {
        loops |= word.equals("LOOP") || word.equals("REPEAT");
        return at + 1;
      }
      case "IF", "ELSIF", "ELSEIF", "WHEN" -> {
        return condition(tokens, at, until(tokens, at + 1, "THEN"), 1);
      }
      case "CASE" -> {
        return condition(tokens, at, until(tokens, at + 1, "WHEN"), 0);
      }
      case "UNTIL" -> {
        return condition(tokens, at, until(tokens, at + 1, "END"), 0);
      }
      case "WHILE", "FOR", "FOREACH" -> {
        loops = true;
        int body = until(tokens, at + 1, "LOOP", "DO");
        if (word.equals("WHILE") || body < 0) {
          return condition(tokens, at, body, 1);
        }
        branches = true;
        query(tokens, Math.max(at, tokens.find(at, "IN")) + 1, body);
        return body + 1;
      }
      case "RETURN" -> {
        boolean more = tokens.is(at + 1, "QUERY") || tokens.is(at + 1, "NEXT");
        query(tokens, at + (more ? 2 : 1), end);
      }
      case "OPEN" -> {
        int query = tokens.find(at, "FOR");
        query(tokens, query < 0 ? afterName(tokens, at + 1) : query + 1, end);
      }
      case "SET" -> set(tokens, at);
      default -> {
        if (WORDS.get("expressions").contains(word)) {
          // An error's message can carry a value out.
          expression(tokens, at + 1, end, word.equals("RAISE") || word.equals("SIGNAL"));
        } else if (WORDS.get("inert").contains(word)) {
          int group = tokens.find(at, "(");
          expression(tokens, group < 0 ? end : group - 1, end, false);
        } else if (word.equals("(") && tokens.partner(at) >= end) {
          // A rule's actions stand in parentheses, with semicolons between them.
          return at + 1;
        } else if (!word.equals(")")) {
          statement(tokens, at, end);
        }
      }
    }
    return end;
  }

  private int condition(Tokens tokens, int at, int end, int closer) {
    branches = true;
    if (end < 0) {
      statement(tokens, at, tokens.size());
      // SQL Server's IF has no THEN, but its writes still show.
      expression(tokens, at + 1, tokens.size(), false);
      return tokens.size();
    }
    expression(tokens, at + 1, end, false);
    return end + closer;
  }

  /** The first of {@code keys} outside parentheses and CASE expressions, or -1. */
  private static int until(Tokens tokens, int from, String... keys) {
    int cases = 0;
    for (int at = from; at < tokens.size(); at = tokens.next(at)) {
      if (tokens.is(at - 1, ".")) {
        continue;
      }
      if (cases == 0 && List.of(keys).contains(tokens.key(at))) {
        return at;
      }
      cases += tokens.is(at, "CASE") ? 1 : tokens.is(at, "END") ? -1 : 0;
    }
    return -1;
  }

  private int declaration(Tokens tokens, int at) {
    int end = tokens.size();
    if (tokens.is(at + 1, "HANDLER", "FOR")) {
      branches = true;
      int action = at + 3;
      do {
        boolean state = tokens.is(action, "SQLSTATE");
        action +=
            state && tokens.is(action + 1, "VALUE") ? 3 : state || tokens.is(action, "NOT") ? 2 : 1;
      } while (tokens.is(action++, ","));
      return action - 1;
    }
    int name = at;
    do {
      variables.add(Words.fold(tokens.get(name).text()));
      name += 2;
    } while (tokens.is(name - 1, ","));
    int value = tokens.find(at + 1, ":=", "=", "DEFAULT", "FOR", "IS");
    if (value >= 0) {
      query(tokens, value + 1, end);
    } else if (dialect != Dialect.POSTGRESQL && dialect != Dialect.MYSQL) {
      // Where semicolons are optional, a statement may follow.
      int next = tokens.find(at + 1, "SELECT", "INSERT", "UPDATE", "DELETE", "EXEC", "EXECUTE");
      return next < 0 ? end : next;
    }
    return end;
  }

  /** The index of the operator in {@code name.field[i] := value}, or -1. */
  private static int assignment(Tokens tokens, int at) {
    int next = afterName(tokens, at);
    while (next > at && tokens.is(next, "[") && tokens.find(next, "]") > 0) {
      next = tokens.find(next, "]") + 1;
    }
    return next > at && (tokens.is(next, ":=") || tokens.is(next, "=")) ? next : -1;
  }

  private void assign(Tokens tokens, int at, int operator) {
    expression(tokens, afterName(tokens, at), operator, false);
    expression(tokens, operator + 1, tokens.size(), true);
  }

  /** MySQL's SET of a declared variable or of the new row; any other is a setting. */
  private void set(Tokens tokens, int at) {
    boolean local = dialect != Dialect.POSTGRESQL;
    for (int comma = at; comma >= 0 && local; comma = tokens.find(comma + 1, ",")) {
      String name = Words.fold(tokens.get(comma + 1).text());
      local = assignment(tokens, comma + 1) > 0 && (name.equals("new") || variables.contains(name));
    }
    if (!local) {
      statement(tokens, at, tokens.size());
      return;
    }
    for (int comma = at; comma >= 0; comma = tokens.find(comma + 1, ",")) {
      int next = tokens.find(comma + 1, ",");
      expression(tokens, assignment(tokens, comma + 1) + 1, next < 0 ? tokens.size() : next, true);
    }
  }

  private static int afterName(Tokens tokens, int at) {
    if (!tokens.get(at).isName() && tokens.get(at).kind() != Token.Kind.PLACEHOLDER) {
      return at;
    }
    int next = at + 1;
    while (tokens.is(next, ".")) {
      next += 2;
    }
    return next;
  }

  /** A place where either a statement or an expression may stand. */
  private void query(Tokens tokens, int from, int to) {
    boolean call = tokens.is(from, "INSERT", "(");
    if (WORDS.get("statements").contains(tokens.key(from)) && !call) {
      statement(tokens, from, to);
    } else {
      expression(tokens, from, to, true);
    }
  }

  private void expression(Tokens tokens, int from, int to, boolean yields) {
    int start = tokens.get(from).span().start();
    List<Token> select = new ArrayList<>();
    select.add(new Token(Token.Kind.WORD, "SELECT", "SELECT", new Span(start, start)));
    if (from < to) {
      select.addAll(tokens.list().subList(from, Math.min(to, tokens.size())));
    }
    found.add(new Plain(new Tokens(select), yields && from < to));
  }

  private void statement(Tokens tokens, int from, int to) {
    List<Token> kept = new ArrayList<>();
    boolean assigns = procedural && dialect != Dialect.SQLSERVER && dialect != Dialect.SQLITE;
    boolean returns = false;
    int at = from;
    while (at < to && !tokens.is(at, ")")) {
      String word = tokens.key(at);
      returns =
          word.equals("SELECT")
              || word.equals("RETURNING")
              || (returns && !word.equals("INSERT") && !word.equals("MERGE"));
      boolean file = tokens.is(at + 1, "OUTFILE") || tokens.is(at + 1, "DUMPFILE");
      if (assigns && returns && word.equals("INTO") && !file && tokens.get(at + 1).isName()) {
        at += tokens.is(at + 1, "STRICT") ? 1 : 0;
        do {
          at = Math.max(afterName(tokens, at + 1), at + 1);
        } while (tokens.is(at, ","));
      } else {
        kept.addAll(tokens.list().subList(at, Math.min(to, tokens.next(at))));
        at = tokens.next(at);
      }
    }
    // Only the parenthesis that closes a rule's actions may be left over.
    if (at < to - 1) {
      kept.addAll(tokens.list().subList(at, to));
    }
    if (!kept.isEmpty()) {
      found.add(new Plain(new Tokens(kept), true));
    }
  }
}
