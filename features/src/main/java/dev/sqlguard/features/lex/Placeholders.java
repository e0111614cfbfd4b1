package dev.sqlguard.features.lex;

import com.google.common.base.CharMatcher;
import dev.sqlguard.features.lex.Token.Kind;
import java.util.Set;

/** Reads variables, and the placeholders of engines and of their drivers. */
final class Placeholders {
  private static final Set<String> BEFORE_OPERAND =
      Set.of(
          "SELECT",
          "WHERE",
          "AND",
          "OR",
          "NOT",
          "LIKE",
          "ILIKE",
          "IN",
          "BETWEEN",
          "LIMIT",
          "OFFSET",
          "WHEN",
          "THEN",
          "ELSE",
          "INTERVAL",
          "FIRST",
          "NEXT",
          "TOP",
          "IS",
          "FROM");
  private static final Set<String> PSEUDO_COLUMNS =
      Set.of("$ACTION", "$IDENTITY", "$ROWGUID", "$PARTITION");
  private static final CharMatcher ENDS_PATH =
      CharMatcher.whitespace().or(CharMatcher.anyOf(";,()'\""));

  private final Cursor in;
  private int position;

  Placeholders(Cursor in) {
    this.in = in;
  }

  /** Reads a placeholder or variable that starts here, if one does. */
  boolean read() {
    char c = in.charAt(in.at);
    if (in.dialect == Dialect.SQLITE && "$@:#".indexOf(c) >= 0) {
      return sqliteNamed();
    }
    return switch (c) {
      case '?' -> questionMark();
      case '%' -> python();
      case ':' -> !in.touchesOperand() && named();
      case '$' -> dollar();
      case '@' -> atSign();
      default -> false;
    };
  }

  /** Where a Snowflake stage or file path ends. Slashes in it start no comment. */
  int pathEnd() {
    int end = ENDS_PATH.indexIn(in.text, in.at);
    return end < 0 ? in.text.length() : end;
  }

  private boolean questionMark() {
    int end = in.digitsEnd(in.at + 1);
    if (end > in.at + 1) {
      String number = in.text.substring(in.at + 1, end);
      position = number.length() > 6 ? position : Math.max(position, Integer.parseInt(number));
      in.emit(Kind.PLACEHOLDER, number, end);
    } else if (isJsonOperator()) {
      return false;
    } else {
      in.emit(Kind.PLACEHOLDER, String.valueOf(++position), end);
    }
    return true;
  }

  private boolean isJsonOperator() {
    if (in.dialect != Dialect.POSTGRESQL && in.dialect != Dialect.UNKNOWN) {
      return false;
    }
    int next = in.at + 1;
    while (in.charAt(next) == ' ') {
      next++;
    }
    return "'$:|&".indexOf(in.charAt(next)) >= 0 && followsOperand();
  }

  private boolean python() {
    int end = in.charAt(in.at + 1) == '(' ? in.wordEnd(in.at + 2) : in.at;
    boolean named = end > in.at;
    if ((named && in.charAt(end) != ')')
        || in.charAt(end + 1) != 's'
        || in.isWordPart(in.charAt(end + 2))
        || followsOperand()) {
      return false;
    }
    String name = named ? in.text.substring(in.at + 2, end) : String.valueOf(++position);
    in.emit(Kind.PLACEHOLDER, name, end + 2);
    return true;
  }

  private boolean followsOperand() {
    if (in.tokens.isEmpty()) {
      return false;
    }
    Token last = in.tokens.get(in.tokens.size() - 1);
    return last.kind() == Kind.SYMBOL
        ? last.is(")") || last.is("]")
        : !BEFORE_OPERAND.contains(last.key());
  }

  private boolean dollar() {
    if (in.dialect == Dialect.MYSQL || in.dialect == Dialect.SNOWFLAKE || isPseudoColumn()) {
      in.emit(Kind.WORD, in.wordEnd(in.at + 1));
      return true;
    }
    // To SQL Server a lone $ is a sum of money, which a keyword may follow at once.
    return (in.dialect != Dialect.SQLSERVER || Cursor.isDigit(in.charAt(in.at + 1))) && named();
  }

  private boolean isPseudoColumn() {
    return in.dialect == Dialect.SQLSERVER
        && PSEUDO_COLUMNS.stream()
            .anyMatch(name -> in.text.regionMatches(true, in.at, name, 0, name.length()));
  }

  private boolean atSign() {
    boolean system = in.charAt(in.at + 1) == '@';
    if (in.dialect == Dialect.SNOWFLAKE) {
      in.emit(Kind.VARIABLE, pathEnd());
    } else if (in.dialect == Dialect.POSTGRESQL) {
      return !followsOperand() && named();
    } else if (system || in.dialect == Dialect.MYSQL) {
      int end = in.wordEnd(in.at + (system ? 2 : 1));
      while (in.charAt(end) == '.' && in.isWordPart(in.charAt(end + 1))) {
        end = in.wordEnd(end + 1);
      }
      if (in.dialect == Dialect.UNKNOWN && end == in.at + 2) {
        return false;
      }
      in.emit(Kind.VARIABLE, end);
    } else {
      return named();
    }
    return true;
  }

  private boolean named() {
    int from = in.at + 1;
    boolean numbered = in.charAt(in.at) != '@' && Cursor.isDigit(in.charAt(from));
    int end = numbered ? in.digitsEnd(from) : in.wordEnd(from);
    if (end == from) {
      return false;
    }
    in.emit(Kind.PLACEHOLDER, in.text.substring(from, end), end);
    return true;
  }

  /** SQLite takes Tcl names, whose bracketed suffix may hold quotes and comment marks. */
  private boolean sqliteNamed() {
    int end = in.wordEnd(in.at + 1);
    if (end == in.at + 1) {
      return false;
    }
    while (in.text.startsWith("::", end)) {
      end = in.wordEnd(end + 2);
    }
    if (in.charAt(end) == '(') {
      end = CharMatcher.anyOf(") \t\n\013\f\r").indexIn(in.text, end);
      if (in.charAt(end++) != ')') {
        in.fail("a placeholder is left open");
        return true;
      }
    }
    in.emit(Kind.PLACEHOLDER, in.text.substring(in.at + 1, end), end);
    return true;
  }
}
