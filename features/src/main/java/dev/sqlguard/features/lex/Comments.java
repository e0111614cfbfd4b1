package dev.sqlguard.features.lex;

/** Skips comments, and enters those that MySQL runs. */
final class Comments {
  /** Every supported MySQL and MariaDB server is at least this new. */
  private static final int ALWAYS_RUN_BELOW = 50700;

  private final Cursor in;
  private boolean inRunComment;

  Comments(Cursor in) {
    this.in = in;
  }

  /** Consumes a comment, or the edge of one that runs, if there is one here. */
  boolean skip() {
    if (inRunComment && in.text.startsWith("*/", in.at)) {
      inRunComment = false;
      in.at += 2;
    } else if (inRunComment && (in.charAt(in.at) == ';' || in.text.startsWith("/*", in.at))) {
      in.doubt("servers disagree on where this executable comment ends");
    } else if (!startsAt(in.at)) {
      return false;
    } else if (in.text.startsWith("/*", in.at)) {
      block();
    } else {
      line();
    }
    return true;
  }

  void finish() {
    if (inRunComment) {
      in.fail("a comment is left open");
    }
  }

  boolean startsAt(int at) {
    char next = in.charAt(at + 1);
    return switch (in.charAt(at)) {
      case '-' ->
          next == '-'
              && (in.dialect != Dialect.MYSQL
                  || in.charAt(at + 2) <= ' '
                  || in.charAt(at + 2) == 127);
      case '/' -> next == '*' || (next == '/' && in.dialect == Dialect.SNOWFLAKE);
      case '#' -> in.dialect == Dialect.MYSQL || in.dialect == Dialect.BIGQUERY;
      default -> false;
    };
  }

  private void line() {
    while (in.at < in.text.length() && !endsLine(in.charAt(in.at))) {
      in.at++;
    }
  }

  private boolean endsLine(char c) {
    if (c != '\r' && c != '\u0085' && c != '\u2028' && c != '\u2029') {
      return c == '\n';
    }
    return switch (in.dialect) {
      case POSTGRESQL -> c == '\r';
      case MYSQL, SQLITE -> false;
      default -> in.charAt(in.at + 1) == '\n' || !in.assumes("only a line feed ends a comment");
    };
  }

  private void block() {
    boolean mariadb = in.text.startsWith("/*M!", in.at);
    if (in.dialect != Dialect.MYSQL || !(mariadb || in.text.startsWith("/*!", in.at))) {
      skipBlock(in.dialect == Dialect.POSTGRESQL || in.dialect == Dialect.SQLSERVER ? -1 : 0);
      return;
    }
    int version = in.at + (mariadb ? 4 : 3);
    int digits = Math.min(in.digitsEnd(version) - version, 6);
    int body = digits < 5 ? version : version + digits;
    boolean conditional =
        mariadb
            || (digits >= 5 && Integer.parseInt(in.text, version, body, 10) >= ALWAYS_RUN_BELOW);
    if (conditional && in.assumes("skips " + in.text.substring(in.at, body))) {
      skipBlock(1);
    } else {
      inRunComment = true;
      in.at = body;
    }
  }

  /** Skips a comment that may hold {@code inner} levels of others; any number if negative. */
  private void skipBlock(int inner) {
    int depth = 0;
    for (int i = in.at + 2; i < in.text.length(); i++) {
      if (in.text.startsWith("*/", i)) {
        i++;
        if (depth-- == 0) {
          in.at = i + 1;
          return;
        }
      } else if (in.text.startsWith("/*", i) && nests(depth, inner)) {
        i++;
        depth++;
      }
    }
    if (in.dialect == Dialect.SQLITE) {
      in.at = in.text.length();
    } else {
      in.fail("a comment is left open");
    }
  }

  private boolean nests(int depth, int inner) {
    if (in.dialect == Dialect.SNOWFLAKE || in.dialect == Dialect.UNKNOWN) {
      return in.assumes("comments nest");
    }
    // To MySQL, a MariaDB comment is an ordinary one.
    if (depth < inner && in.text.startsWith("/*M!", in.at)) {
      return !in.assumes("is not MariaDB");
    }
    return inner < 0 || depth < inner;
  }
}
