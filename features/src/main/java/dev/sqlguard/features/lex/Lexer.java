package dev.sqlguard.features.lex;

import com.google.common.base.CharMatcher;
import dev.sqlguard.features.lex.Token.Kind;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/**
 * Cuts SQL text into tokens as an engine with default settings does, and drops the comments.
 *
 * <p>For {@link Dialect#UNKNOWN} it accepts every engine's common forms at once. That reading is no
 * engine's, so a decision about safety starts from {@link Reading#all} instead.
 */
public final class Lexer {
  /** Longest first. */
  private static final List<String> OPERATORS =
      List.of(
          "!~~*", "->>", "#>>", "<=>", "<->", "<#>", "!~*", "!~~", "~~*", "-|-", "::", ":=", "<=",
          ">=", "<>", "!=", "==", "||", "&&", "->", "=>", "#>", "#-", "@>", "<@", "@?", "@@", "?|",
          "?&", "<<", ">>", "!~", "~*", "~~", "!<", "!>", "|>");

  private static final CharMatcher SYMBOL = CharMatcher.anyOf("()[]{},;.:+-*/%<>=!~^&|#@?$");
  private static final Set<String> BEFORE_TABLE =
      Set.of(
          "FROM", "JOIN", "INTO", "UPDATE", "TABLE", "MERGE", "DELETE", "INSERT", "USING",
          "EXISTS");

  private final Cursor in;
  private final Comments comments;
  private final Quotes quotes;
  private final Placeholders placeholders;

  private Lexer(Cursor in) {
    this.in = in;
    comments = new Comments(in);
    quotes = new Quotes(in);
    placeholders = new Placeholders(in);
  }

  /** The tokens of {@code text}. Never throws: what cannot be read is a broken token. */
  public static List<Token> tokens(String text, Dialect dialect) {
    return List.copyOf(scan(text, dialect, Set.of()).tokens);
  }

  static Cursor scan(String text, Dialect dialect, Set<String> assumed) {
    Cursor in = new Cursor(text, dialect, assumed);
    Lexer lexer = new Lexer(in);
    while (in.at < text.length()) {
      lexer.step();
    }
    lexer.comments.finish();
    if (dialect == Dialect.SNOWFLAKE || dialect == Dialect.UNKNOWN) {
      LiteralNames.unwrap(in.tokens);
    }
    if (text.indexOf('\0') >= 0) {
      in.doubt("drivers and servers disagree on where text with a NUL character ends");
    }
    return in;
  }

  private void step() {
    char c = in.charAt(in.at);
    if (isSpace(c)) {
      in.at++;
    } else if (in.isWordStart(c) || (c == '#' && startsTemporaryName())) {
      word();
    } else if (Cursor.isDigit(c) || (c == '.' && startsFraction())) {
      number();
    } else if (in.text.startsWith("::", in.at) && in.dialect != Dialect.SQLITE) {
      in.emit(Kind.SYMBOL, in.at + 2);
    } else if (!comments.skip() && !quotes.read() && !placeholders.read()) {
      symbol(c);
    }
  }

  private boolean isSpace(char c) {
    if (c == ' ' || (c >= '\t' && c <= '\r')) {
      return true;
    }
    return switch (in.dialect) {
      case POSTGRESQL, MYSQL -> false;
      case SQLITE -> c == '\uFEFF';
      default -> c < ' ' || c == '\uFEFF' || CharMatcher.whitespace().matches(c);
    };
  }

  private boolean startsTemporaryName() {
    return in.dialect == Dialect.SQLSERVER
        || (in.dialect == Dialect.UNKNOWN && BEFORE_TABLE.contains(in.lastKey()));
  }

  private boolean startsFraction() {
    return Cursor.isDigit(in.charAt(in.at + 1)) && !(in.dialect == Dialect.MYSQL && followsName());
  }

  private boolean followsName() {
    if (in.tokens.isEmpty()) {
      return false;
    }
    Token last = in.tokens.get(in.tokens.size() - 1);
    return last.isName() && last.span().end() == in.at && !last.is("SELECT");
  }

  private void word() {
    int end = in.wordEnd(in.at + 1);
    if (in.dialect == Dialect.SNOWFLAKE && in.text.regionMatches(true, in.at, "file://", 0, 7)) {
      in.emit(Kind.STRING, placeholders.pathEnd());
    } else if (in.text.regionMatches(true, in.at, "UESCAPE", 0, Math.max(7, end - in.at))) {
      in.doubt("UESCAPE can disguise a name");
    } else if (!quotes.readPrefixed(end)) {
      in.emit(Kind.WORD, in.dialect == Dialect.BIGQUERY ? projectEnd(end) : end);
    }
  }

  /** BigQuery lets the project in a table's name hold dashes. */
  private int projectEnd(int wordEnd) {
    if (!BEFORE_TABLE.contains(in.lastKey())) {
      return wordEnd;
    }
    int end = wordEnd;
    while (in.charAt(end) == '-' && in.isWordPart(in.charAt(end + 1))) {
      end = in.wordEnd(end + 1);
    }
    return in.charAt(end) == '.' ? end : wordEnd;
  }

  private void number() {
    int end = radixEnd();
    boolean mayBeName = true;
    if (end < 0) {
      end = decimalEnd(in.at);
      if (in.charAt(end) == '.' && in.charAt(end + 1) != '.') {
        end = decimalEnd(end + 1);
        mayBeName = false;
      }
      if (in.charAt(end) == 'e' || in.charAt(end) == 'E') {
        int digits = end + (in.charAt(end + 1) == '+' || in.charAt(end + 1) == '-' ? 2 : 1);
        if (Cursor.isDigit(in.charAt(digits))) {
          end = in.digitsEnd(digits);
          mayBeName = false;
        } else if (in.dialect == Dialect.SQLSERVER) {
          end++;
        } else if (in.dialect == Dialect.MYSQL && !mayBeName) {
          // Older servers drop "1.e" as if it were a space.
          in.doubt("an exponent has no digits");
          return;
        }
      }
    }
    boolean names = in.dialect == Dialect.MYSQL || in.dialect == Dialect.BIGQUERY;
    boolean qualified = in.lastKey().equals(".") && in.charAt(in.at - 1) == '.';
    if (names && in.charAt(in.at) != '.' && (qualified || (mayBeName && in.wordEnd(end) > end))) {
      in.emit(Kind.WORD, in.wordEnd(in.at));
    } else {
      in.emit(Kind.NUMBER, end);
    }
  }

  private int decimalEnd(int from) {
    boolean separators = in.dialect == Dialect.POSTGRESQL || in.dialect == Dialect.SQLITE;
    int end = in.digitsEnd(from);
    while (separators
        && end > from
        && in.charAt(end) == '_'
        && Cursor.isDigit(in.charAt(end + 1))) {
      end = in.digitsEnd(end + 1);
    }
    return end;
  }

  private int radixEnd() {
    if (!in.text.regionMatches(true, in.at, "0x", 0, 2)) {
      return -1;
    }
    int end = in.at + 2;
    while (HexFormat.isHexDigit(in.charAt(end))) {
      end++;
    }
    return end > in.at + 2 || in.dialect == Dialect.SQLSERVER ? end : -1;
  }

  private void symbol(char c) {
    if (in.dialect == Dialect.MYSQL && in.text.startsWith("\\N", in.at)) {
      in.emit(Kind.WORD, "NULL", in.at + 2);
      return;
    }
    if (!SYMBOL.matches(c)) {
      boolean money = c == '\\' || Character.getType(c) == Character.CURRENCY_SYMBOL;
      if (money && in.dialect == Dialect.SQLSERVER) {
        in.emit(Kind.NUMBER, c == '\\' ? "\\" : "0", in.at + 1);
        return;
      }
      in.emit(Kind.BROKEN, "a character is not SQL", in.at + 1);
      return;
    }
    if (c != '(' && c != ')' && c != ',' && SYMBOL.matches(in.charAt(in.at + 1))) {
      for (String operator : OPERATORS) {
        if (in.text.startsWith(operator, in.at) && standsAlone(operator)) {
          in.emit(Kind.SYMBOL, operator, in.at + operator.length());
          return;
        }
      }
    }
    in.emit(Kind.SYMBOL, in.at + 1);
  }

  /** Whether no comment or variable starts inside the operator. */
  private boolean standsAlone(String operator) {
    int end = in.at + operator.length();
    for (int i = in.at + 1; i < end; i++) {
      if (comments.startsAt(i)) {
        return false;
      }
    }
    return !operator.equals("<@")
        || in.dialect == Dialect.POSTGRESQL
        || (in.dialect == Dialect.UNKNOWN && !in.isWordPart(in.charAt(end)));
  }
}
