package dev.sqlguard.features.lex;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns Snowflake's {@code IDENTIFIER('a.b')} and {@code TABLE('a.b')} into the name they spell.
 */
final class LiteralNames {
  private static final int LENGTH = 4;

  private LiteralNames() {}

  static void unwrap(List<Token> tokens) {
    List<Token> result = new ArrayList<>(tokens.size());
    int at = 0;
    while (at < tokens.size()) {
      if (spellsName(tokens, at)) {
        Span whole = new Span(tokens.get(at).span().start(), tokens.get(at + 3).span().end());
        addParts(tokens.get(at + 2).text(), whole, result);
        at += LENGTH;
      } else {
        result.add(tokens.get(at++));
      }
    }
    tokens.clear();
    tokens.addAll(result);
  }

  private static boolean spellsName(List<Token> tokens, int at) {
    return (tokens.get(at).is("IDENTIFIER") || tokens.get(at).is("TABLE"))
        && at + LENGTH <= tokens.size()
        && tokens.get(at + 1).is("(")
        && tokens.get(at + 2).kind() == Token.Kind.STRING
        && tokens.get(at + 3).is(")");
  }

  /** The parts share out the span, so that each token still has a place of its own. */
  private static void addParts(String name, Span whole, List<Token> into) {
    List<String> parts = Splitter.on('.').trimResults(CharMatcher.anyOf("\" ")).splitToList(name);
    int start = whole.start();
    for (String part : parts.subList(0, parts.size() - 1)) {
      if (!part.isEmpty()) {
        int end = start + part.length();
        into.add(Token.of(Token.Kind.QUOTED_NAME, part, start, end));
        into.add(Token.of(Token.Kind.SYMBOL, ".", end, end + 1));
        start = end + 1;
      }
    }
    into.add(Token.of(Token.Kind.QUOTED_NAME, parts.get(parts.size() - 1), start, whole.end()));
  }
}
