package dev.sqlguard.features.sql.effect;

import dev.sqlguard.features.lex.Lexer;
import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.sql.Operation;
import java.util.List;
import java.util.Set;

/**
 * Finds the drops that are spelled out in a procedural block or in dynamic SQL. The rest of what
 * such code does stays unknown.
 */
final class BuriedDrops {
  private static final Set<String> BEFORE_CODE =
      Set.of(
          "DO",
          "PLPGSQL",
          "IMMEDIATE",
          "EXEC",
          "EXECUTE",
          "SP_EXECUTESQL",
          "SP_MSFOREACHTABLE",
          "DBLINK_EXEC");
  private static final Set<String> DROPPED = Set.of("TABLE", "TABLES", "SCHEMA", "DATABASE");
  private static final int DEEPEST = 3;
  private static final int LONGEST_STATEMENT = 256;

  private BuriedDrops() {}

  static void add(Scan scan) {
    // What CREATE defines does not run now.
    if (!scan.tokens.is(0, "CREATE")
        && scan.effects.stream().anyMatch(effect -> effect.operation() == Operation.UNKNOWN)) {
      search(scan, scan, 0);
    }
  }

  private static void search(Scan outer, Scan code, int depth) {
    Tokens tokens = code.tokens;
    for (int at = depth == 0 ? 1 : 0; at < tokens.size(); at++) {
      boolean drops = drops(tokens, at);
      if (drops || tokens.is(at, "ALTER", "TABLE")) {
        Scan statement = code.part(at, end(tokens, at));
        if (drops) {
          Definitions.drop(statement, 0);
        } else {
          Alterations.alter(statement, 0);
        }
        statement.effects.stream()
            .filter(effect -> effect.operation() == Operation.DROP)
            .forEach(outer.effects::add);
      } else if (depth < DEEPEST && isCode(tokens, at)) {
        Token string = tokens.get(at);
        List<Token> inner =
            Lexer.tokens(string.text(), code.dialect).stream()
                .map(token -> new Token(token.kind(), token.text(), token.key(), string.span()))
                .toList();
        if (!inner.isEmpty()) {
          search(outer, new Scan(new Tokens(inner), code.dialect, code.functions), depth + 1);
        }
      }
    }
  }

  private static boolean drops(Tokens tokens, int at) {
    return tokens.is(at, "DROP") && DROPPED.contains(tokens.key(at + 1));
  }

  private static int end(Tokens tokens, int start) {
    int last = Math.min(tokens.size(), start + LONGEST_STATEMENT);
    int at = start + 1;
    while (at < last
        && !tokens.is(at, ";")
        && !tokens.is(at, "ALTER", "TABLE")
        && !drops(tokens, at)) {
      at++;
    }
    return at;
  }

  private static boolean isCode(Tokens tokens, int at) {
    int before = tokens.is(at - 2, "FORMAT", "(") ? at - 3 : at - 1;
    return tokens.get(at).kind() == Token.Kind.STRING
        && (BEFORE_CODE.contains(tokens.key(tokens.is(before, "(") ? before - 1 : before))
            || (tokens.is(at - 3, "SP_EXECUTESQL") && tokens.is(at - 1, "="))
            || (tokens.is(at - 3, "PREPARE") && tokens.is(at - 1, "FROM")));
  }
}
