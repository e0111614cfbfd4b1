package dev.sqlguard.features.lex;

import com.google.common.base.Ascii;
import dev.sqlguard.features.lex.Token.Kind;
import java.util.HexFormat;

/** Reads strings and quoted names. */
final class Quotes {
  private enum Backslash {
    PLAIN,
    ESCAPES,
    /** Keeps a quote from closing the string, but stays in the value. */
    RAW
  }

  private final Cursor in;

  Quotes(Cursor in) {
    this.in = in;
  }

  /** Reads a string or name that opens here, if one does. */
  boolean read() {
    Dialect dialect = in.dialect;
    char c = in.charAt(in.at);
    boolean mysqlLike = dialect == Dialect.MYSQL || dialect == Dialect.BIGQUERY;
    if (c == '\'' || (c == '"' && mysqlLike)) {
      quoted(Kind.STRING, in.at, usualBackslash());
    } else if (c == '"' || (c == '[' && bracketsQuote())) {
      quoted(Kind.QUOTED_NAME, in.at, Backslash.PLAIN);
    } else if (c == '`' && (mysqlLike || dialect == Dialect.SQLITE || dialect == Dialect.UNKNOWN)) {
      boolean escapes = dialect == Dialect.BIGQUERY;
      quoted(Kind.QUOTED_NAME, in.at, escapes ? Backslash.ESCAPES : Backslash.PLAIN);
      if (escapes || dialect == Dialect.UNKNOWN) {
        splitPath();
      }
    } else {
      return c == '$' && dollarQuoted();
    }
    return true;
  }

  /** Reads a string or name whose prefix, such as {@code E}, runs from here to {@code end}. */
  boolean readPrefixed(int end) {
    char next = in.charAt(end);
    if (next != '\'' && next != '"' && next != '&') {
      return false;
    }
    String prefix = Ascii.toUpperCase(in.text.substring(in.at, end));
    boolean postgres = in.dialect == Dialect.POSTGRESQL || in.dialect == Dialect.UNKNOWN;
    if (next == '&') {
      return postgres && prefix.equals("U") && unicodeQuoted(end + 1);
    }
    if (in.dialect == Dialect.BIGQUERY) {
      boolean raw = prefix.equals("R") || prefix.equals("RB") || prefix.equals("BR");
      if (!raw && !prefix.equals("B")) {
        return false;
      }
      quoted(Kind.STRING, end, raw ? Backslash.RAW : Backslash.ESCAPES);
    } else if (next == '"') {
      return false;
    } else if (postgres && prefix.equals("E")) {
      quoted(Kind.STRING, end, Backslash.ESCAPES);
    } else if (in.dialect == Dialect.UNKNOWN && (prefix.equals("Q") || prefix.equals("NQ"))) {
      int pair = "([{<".indexOf(in.charAt(end + 1));
      delimited(end + 2, (pair < 0 ? in.charAt(end + 1) : ")]}>".charAt(pair)) + "'");
    } else if (isPlainPrefix(prefix)) {
      quoted(Kind.STRING, end, usualBackslash());
    } else {
      return false;
    }
    return true;
  }

  private boolean isPlainPrefix(String prefix) {
    return switch (prefix) {
      case "N" -> in.dialect != Dialect.SQLITE;
      case "X" -> in.dialect != Dialect.SQLSERVER;
      case "B" -> in.dialect != Dialect.SQLSERVER && in.dialect != Dialect.SQLITE;
      case "_UTF8", "_UTF8MB3", "_UTF8MB4", "_LATIN1", "_BINARY", "_ASCII" ->
          in.dialect == Dialect.MYSQL;
      default -> false;
    };
  }

  private Backslash usualBackslash() {
    return switch (in.dialect) {
      case MYSQL, BIGQUERY, SNOWFLAKE -> Backslash.ESCAPES;
      default -> Backslash.PLAIN;
    };
  }

  private boolean bracketsQuote() {
    return switch (in.dialect) {
      case SQLITE, SQLSERVER -> true;
      case UNKNOWN ->
          !in.touchesOperand()
              && !in.lastKey().equals("ARRAY")
              && in.isWordStart(in.charAt(in.at + 1));
      default -> false;
    };
  }

  private void quoted(Kind kind, int open, Backslash backslash) {
    char quote = in.charAt(open);
    boolean bigQuery = in.dialect == Dialect.BIGQUERY;
    String close = quote == '[' ? "]" : String.valueOf(quote);
    if (bigQuery && kind == Kind.STRING && in.text.startsWith(close.repeat(3), open)) {
      close = close.repeat(3);
    }
    boolean doubles = !bigQuery && !(quote == '[' && in.dialect == Dialect.SQLITE);
    StringBuilder value = new StringBuilder();
    int i = open + close.length();
    while (i < in.text.length()) {
      char c = in.charAt(i);
      if (c == '\\' && backslash == Backslash.ESCAPES) {
        i = unescape(i + 1, value);
      } else if (c == '\\' && backslash == Backslash.RAW) {
        value.append(c).append(in.charAt(i + 1));
        i += 2;
      } else if (!in.text.startsWith(close, i)) {
        value.append(c);
        i++;
      } else if (doubles && in.charAt(i + 1) == c) {
        value.append(c);
        i += 2;
      } else {
        int resumed = kind == Kind.STRING ? continuation(i + 1) : -1;
        if (resumed < 0) {
          in.emit(kind, value.toString(), i + close.length());
          return;
        }
        i = resumed;
      }
    }
    in.fail(kind == Kind.STRING ? "a string is left open" : "a quoted name is left open");
  }

  /** PostgreSQL resumes a string, escapes and all, at a quote on a later line. */
  private int continuation(int from) {
    if (in.dialect != Dialect.POSTGRESQL) {
      return -1;
    }
    boolean newline = false;
    boolean comment = false;
    for (int i = from; i < in.text.length(); i++) {
      char c = in.charAt(i);
      if (c == '\n' || c == '\r') {
        newline = true;
        comment = false;
      } else if (comment || in.text.startsWith("--", i)) {
        comment = true;
      } else if (c != ' ' && c != '\t' && c != '\f' && c != 0x0B) {
        return newline && c == '\'' ? i + 1 : -1;
      }
    }
    return -1;
  }

  private int unescape(int at, StringBuilder value) {
    char c = in.charAt(at);
    if (in.dialect == Dialect.MYSQL) {
      int known = "0bnrtZ".indexOf(c);
      value.append(c == '%' || c == '_' ? "\\" : "");
      value.append(known < 0 ? c : "\0\b\n\r\t\032".charAt(known));
      return at + 1;
    }
    int digits = c == 'x' ? 2 : c == 'u' ? 4 : c == 'U' ? 8 : 0;
    if (digits > 0 && appendCodePoint(in.text, at + 1, digits, value)) {
      return at + 1 + digits;
    }
    int end = at;
    while (end < at + 3 && in.charAt(end) >= '0' && in.charAt(end) <= '7') {
      end++;
    }
    if (end > at) {
      value.append((char) Integer.parseInt(in.text, at, end, 8));
      return end;
    }
    int known = "bfnrt".indexOf(c);
    value.append(known < 0 ? c : "\b\f\n\r\t".charAt(known));
    return at + 1;
  }

  private static boolean appendCodePoint(String text, int from, int digits, StringBuilder value) {
    int end = from + digits;
    if (end > text.length() || !text.substring(from, end).chars().allMatch(HexFormat::isHexDigit)) {
      return false;
    }
    int codePoint = HexFormat.fromHexDigits(text, from, end);
    value.appendCodePoint(Character.isValidCodePoint(codePoint) ? codePoint : 0xFFFD);
    return true;
  }

  private boolean unicodeQuoted(int open) {
    char quote = in.charAt(open);
    if (quote != '\'' && quote != '"') {
      return false;
    }
    quoted(quote == '"' ? Kind.QUOTED_NAME : Kind.STRING, open, Backslash.PLAIN);
    Token token = in.tokens.remove(in.tokens.size() - 1);
    String raw = token.text();
    StringBuilder value = new StringBuilder();
    for (int i = 0; i < raw.length(); i++) {
      if (raw.startsWith("\\+", i) && appendCodePoint(raw, i + 2, 6, value)) {
        i += 7;
      } else if (raw.charAt(i) == '\\' && appendCodePoint(raw, i + 1, 4, value)) {
        i += 4;
      } else {
        value.append(raw.charAt(i));
        i += raw.startsWith("\\\\", i) ? 1 : 0;
      }
    }
    in.tokens.add(new Token(token.kind(), value.toString(), "", token.span()));
    return true;
  }

  private boolean dollarQuoted() {
    int end = in.at + 1;
    if (in.dialect == Dialect.POSTGRESQL || in.dialect == Dialect.UNKNOWN) {
      while (in.isWordStart(in.charAt(end))
          || (end > in.at + 1 && Cursor.isDigit(in.charAt(end)))) {
        end++;
      }
    } else if (in.dialect != Dialect.SNOWFLAKE) {
      return false;
    }
    if (in.charAt(end) != '$') {
      return false;
    }
    delimited(end + 1, in.text.substring(in.at, end + 1));
    return true;
  }

  private void delimited(int body, String close) {
    int end = in.text.indexOf(close, body);
    if (end < 0) {
      in.fail("a string is left open");
    } else {
      in.emit(Kind.STRING, in.text.substring(body, end), end + close.length());
    }
  }

  /** BigQuery quotes a whole path at once, {@code `project.dataset.table`}. */
  private void splitPath() {
    Token path = in.tokens.get(in.tokens.size() - 1);
    String text = path.text();
    if (path.kind() != Kind.QUOTED_NAME || text.endsWith(".") || text.contains(" ")) {
      return;
    }
    in.tokens.remove(in.tokens.size() - 1);
    in.at = path.span().start();
    int from = 0;
    for (int dot = text.indexOf('.'); dot > from; dot = text.indexOf('.', from)) {
      in.emit(Kind.QUOTED_NAME, text.substring(from, dot), path.span().start() + 1 + dot);
      in.emit(Kind.SYMBOL, ".", in.at + 1);
      from = dot + 1;
    }
    in.emit(Kind.QUOTED_NAME, text.substring(from), path.span().end());
  }
}
