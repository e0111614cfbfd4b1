package dev.sqlguard.service.config.snapshot;

import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Lexer;
import dev.sqlguard.features.lex.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Spells what the analysis needs of a routine's arguments and result, with every name quoted. */
final class Signature {
  private static final Set<String> MODES = Set.of("IN", "OUT", "INOUT", "VARIADIC");

  private Signature() {}

  static String of(Snapshot.Routine routine, UnaryOperator<String> quote) {
    String arguments = names(tokens("(" + routine.arguments() + ")"), 0, quote);
    if (routine.returns().isBlank()) {
      return arguments;
    }
    Tokens returns = tokens("RETURNS " + routine.returns());
    if (returns.is(1, "TABLE", "(")) {
      return arguments + " RETURNS TABLE " + names(returns, 2, quote);
    }
    boolean many = returns.is(1, "SETOF");
    int type = many ? 2 : 1;
    String name = returns.get(returns.is(type + 1, ".") ? type + 2 : type).text();
    return arguments + (many ? " RETURNS SETOF " : " RETURNS ") + quote.apply(name);
  }

  private static String names(Tokens list, int open, UnaryOperator<String> quote) {
    List<String> items = new ArrayList<>();
    for (int at = open; at >= 0; at = list.find(at + 1, ",")) {
      boolean mode = MODES.contains(list.key(at + 1));
      int name = mode ? at + 2 : at + 1;
      if (list.get(name).isName() && list.get(name + 1).isName()) {
        items.add(
            (mode ? list.key(at + 1) + " " : "") + quote.apply(list.get(name).text()) + " any");
      }
    }
    return "(" + String.join(", ", items) + ")";
  }

  private static Tokens tokens(String text) {
    return new Tokens(Lexer.tokens(text, Dialect.POSTGRESQL));
  }
}
