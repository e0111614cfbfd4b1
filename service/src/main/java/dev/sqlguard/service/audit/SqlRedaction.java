package dev.sqlguard.service.audit;

import com.google.common.base.CharMatcher;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Lexer;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.lex.Token.Kind;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.Script;
import dev.sqlguard.features.sql.Statement;
import dev.sqlguard.features.text.WordList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * SQL without its literals and comments. A word is kept only where it is known to be syntax or a
 * name: in text that did not parse, or that another engine would read as a string, it may be data.
 */
final class SqlRedaction {
  private static final Set<String> KEYWORDS = WordList.words(SqlRedaction.class, "keywords.txt");
  private static final Set<String> BEFORE_NAME =
      Set.of(".", "FROM", "JOIN", "INTO", "UPDATE", "TABLE");
  private static final Set<Dialect> QUOTES_ONLY_NAMES =
      Set.of(Dialect.POSTGRESQL, Dialect.SNOWFLAKE);

  private static final Set<String> BEFORE_VALUE =
      Set.of(
          "=", "<>", "!=", "<", ">", "<=", ">=", "||", "~", "~*", "LIKE", "ILIKE", "BETWEEN",
          "WHEN", "THEN", "ELSE", "DEFAULT");
  private static final Set<String> STARTS_VALUES = Set.of("VALUES", "IN", "ARRAY", "BETWEEN");
  private static final Set<String> ENDS_VALUES =
      Set.of(";", "SELECT", "WHERE", "GROUP", "ORDER", "CONFLICT", "RETURNING");
  private static final CharMatcher CURLY_QUOTES = CharMatcher.anyOf("“”„‘’");

  private final String text;
  private final Dialect dialect;
  private final List<Token> tokens;
  // Each marks positions in the text.
  private final BitSet understood = new BitSet();
  private final BitSet setting = new BitSet();
  private final BitSet privilege = new BitSet();
  private final BitSet amongValues = new BitSet();
  private final BitSet dataElsewhere = new BitSet();

  private SqlRedaction(Script script, Dialect dialect) {
    this.dialect = dialect;
    text = script.source().text();
    tokens = Lexer.tokens(text, dialect);
    script.statements().forEach(this::mark);
    boolean values = false;
    for (Token token : tokens) {
      values =
          STARTS_VALUES.contains(token.key()) || (values && !ENDS_VALUES.contains(token.key()));
      amongValues.set(token.span().start(), values);
    }
    if (dialect == Dialect.UNKNOWN) {
      for (Dialect engine : Dialect.values()) {
        if (engine != Dialect.UNKNOWN) {
          markData(Lexer.tokens(text, engine));
        }
      }
    }
  }

  static String of(Script script, Dialect dialect) {
    return new SqlRedaction(script, dialect).write();
  }

  static boolean isName(String text) {
    return !text.isEmpty()
        && text.chars().allMatch(c -> Character.isLetterOrDigit(c) || "_-.".indexOf(c) >= 0);
  }

  private void mark(Statement statement) {
    Set<Operation> does =
        statement.effects().stream().map(Effect::operation).collect(Collectors.toSet());
    Span span = statement.span();
    boolean hasValues = does.contains(Operation.INSERT) || does.contains(Operation.UPDATE);
    boolean known = !does.isEmpty() && !does.contains(Operation.UNKNOWN) && !hasValues;
    if (known || statement.shape().exact()) {
      understood.set(span.start(), span.end());
    }
    if (does.contains(Operation.SETTING)) {
      setting.set(span.start(), span.end());
    }
    if (does.contains(Operation.PRIVILEGE)) {
      privilege.set(span.start(), span.end());
    }
  }

  /** Marks the tokens that lie in a string or comment of another reading, if that one is valid. */
  private void markData(List<Token> reading) {
    if (reading.stream().anyMatch(token -> token.kind() == Kind.BROKEN)) {
      return;
    }
    BitSet syntax = new BitSet();
    reading.stream()
        .filter(token -> token.kind() != Kind.STRING)
        .forEach(token -> syntax.set(token.span().start(), token.span().end()));
    Set<Span> spans = reading.stream().map(Token::span).collect(Collectors.toSet());
    for (Token token : tokens) {
      boolean sameQuotes = token.kind() == Kind.QUOTED_NAME && spans.contains(token.span());
      if (!sameQuotes && syntax.nextClearBit(token.span().start()) < token.span().end()) {
        dataElsewhere.set(token.span().start());
      }
    }
  }

  private String write() {
    StringBuilder out = new StringBuilder();
    int at = 0;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (token.span().start() < at) {
        continue; // A later part of a quoted path, whose parts share one span.
      }
      gap(at, token.span().start(), out);
      if (startsUnreadableText(i)) {
        return out.append("?...").toString();
      }
      out.append(kept(i) ? token.span().of(text) : token.kind() == Kind.STRING ? "'?'" : "?");
      at = token.span().end();
    }
    gap(at, text.length(), out);
    return out.toString();
  }

  private void gap(int from, int to, StringBuilder out) {
    String gap = text.substring(from, to);
    out.append(gap.isBlank() ? gap : " /* ? */ ");
  }

  /** After a stray quote, as in 'O'Brien', strings and syntax have changed places. */
  private boolean startsUnreadableText(int i) {
    Token token = tokens.get(i);
    boolean strayQuote =
        token.kind() == Kind.WORD
            && i > 0
            && tokens.get(i - 1).kind() == Kind.STRING
            && tokens.get(i - 1).span().end() == token.span().start();
    boolean inlineRows = key(i - 1).equals("STDIN") && key(i - 2).equals("FROM");
    // No engine takes these for quotes, so the text between them passes for names.
    boolean curly = token.kind() != Kind.STRING && CURLY_QUOTES.matchesAnyOf(token.span().of(text));
    return token.kind() == Kind.BROKEN || strayQuote || inlineRows || curly;
  }

  private boolean kept(int i) {
    Token token = tokens.get(i);
    if (dataElsewhere.get(token.span().start())) {
      return false;
    }
    return switch (token.kind()) {
      case STRING, NUMBER, BROKEN -> false;
      case SYMBOL -> true;
      case WORD, QUOTED_NAME, PLACEHOLDER, VARIABLE -> !mayBeValue(i);
    };
  }

  private boolean mayBeValue(int i) {
    Token token = tokens.get(i);
    int start = token.span().start();
    boolean password =
        (privilege.get(start) || !understood.get(start))
            && Set.of("PASSWORD", "BY", "=").contains(key(i - 1));
    boolean settingValue = setting.get(start) && Set.of("=", "TO", "(", ",").contains(key(i - 1));
    if (password || settingValue || token.is("TRUE") || token.is("FALSE")) {
      return true;
    }
    if (!understood.get(start)) {
      boolean called = token.kind() == Kind.WORD && text.startsWith("(", token.span().end());
      return !called && !KEYWORDS.contains(token.key());
    }
    return token.kind() == Kind.QUOTED_NAME && text.charAt(start) == '"' && mayBeString(i);
  }

  /** SQLite and MySQL take "text" for a string, and agents write it so for any engine. */
  private boolean mayBeString(int i) {
    boolean placed =
        key(i + 1).equals(".")
            || (BEFORE_NAME.contains(key(i - 1)) && !key(i - 2).equals("DISTINCT"));
    boolean plain =
        QUOTES_ONLY_NAMES.contains(dialect)
            && isName(tokens.get(i).text())
            && !BEFORE_VALUE.contains(key(i - 1))
            && !amongValues.get(tokens.get(i).span().start());
    return !placed && !plain;
  }

  private String key(int i) {
    return i < 0 || i >= tokens.size() ? "" : tokens.get(i).key();
  }
}
