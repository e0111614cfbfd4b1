package dev.sqlguard.dbtool.run;

import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Lexer;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * One analysed statement.
 *
 * @param given the text as the agent sent it, of which all spans are ranges
 * @param text what the database is sent: that text without the semicolons around it
 */
public record Sql(String given, String text, Tokens tokens, Statement analysis) {
  private static final Set<Operation> ROW_CHANGES =
      Set.of(Operation.INSERT, Operation.UPDATE, Operation.DELETE);

  /** Joins a text with the analysis of the only statement in it. */
  public static Sql of(String given, Dialect dialect, Statement analysis) {
    Span span = analysis.span();
    List<Token> all = Lexer.tokens(given, dialect);
    int start = 0;
    int end = given.length();
    // Cut at semicolons rather than at the span, which can end inside an executable comment.
    for (Token token : all) {
      if (token.is(";") && token.span().end() <= span.start()) {
        start = token.span().end();
      } else if (token.is(";") && token.span().start() >= span.end()) {
        end = Math.min(end, token.span().start());
      }
    }
    List<Token> own =
        all.stream()
            .filter(token -> token.span().start() >= span.start())
            .filter(token -> token.span().end() <= span.end())
            .toList();
    return new Sql(given, given.substring(start, end), new Tokens(own), analysis);
  }

  public boolean isProvedRead() {
    return analysis.effects().isEmpty();
  }

  /** Whether it waits for a bind value. */
  public boolean hasPlaceholder() {
    return tokens.list().stream().anyMatch(token -> token.kind() == Token.Kind.PLACEHOLDER);
  }

  /** Whether it has any of these effects. */
  public boolean does(Operation... operations) {
    return analysis.effects().stream()
        .map(Effect::operation)
        .anyMatch(Arrays.asList(operations)::contains);
  }

  /** Whether it is known to do nothing but insert, update or delete rows. */
  public boolean changesOnlyRows() {
    return analysis.effects().stream().map(Effect::operation).allMatch(ROW_CHANGES::contains);
  }

  /** Where INSERT, REPLACE, UPDATE, DELETE or MERGE stands outside parentheses; or -1. */
  int verb() {
    return tokens.find(0, "INSERT", "REPLACE", "UPDATE", "DELETE", "MERGE");
  }

  /** The text of the tokens from {@code from} up to {@code to}. */
  String slice(int from, int to) {
    return from >= to
        ? ""
        : given.substring(tokens.get(from).span().start(), tokens.get(to - 1).span().end());
  }
}
