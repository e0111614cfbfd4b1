package dev.sqlguard.features.fuzz;

import static com.google.common.base.Verify.verify;

import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Lexer;
import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.features.request.InvalidRequestException;
import dev.sqlguard.features.sql.effect.Interpretation;
import java.nio.charset.StandardCharsets;

/** A Jazzer target for the lexer, the splitter and the effects, in every dialect. */
public final class LexerFuzzer {
  private LexerFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    String text = new String(input, StandardCharsets.UTF_8);
    for (Dialect dialect : Dialect.values()) {
      int at = 0;
      for (Token token : Lexer.tokens(text, dialect)) {
        verify(at <= token.span().start() && token.span().start() <= token.span().end());
        at = token.span().end();
      }
      verify(at <= text.length());
      try {
        Interpretation.worst(text, dialect, "sql", Deadline.NONE)
            .effects()
            .forEach(effects -> effects.forEach(effect -> effect.span().of(text)));
      } catch (InvalidRequestException expected) {
        // A refusal is an answer.
      }
    }
  }
}
