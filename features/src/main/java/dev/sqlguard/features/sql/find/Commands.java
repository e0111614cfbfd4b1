package dev.sqlguard.features.sql.find;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.text.WordList;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Finds the SQL that a shell command or a script hands to a database client. */
public final class Commands {
  private static final Set<String> CLIENTS = WordList.words(Commands.class, "clients.txt");
  private static final List<String> CALLS = WordList.lines(Commands.class, "client-calls.txt");
  private static final Splitter WORDS =
      Splitter.on(CharMatcher.whitespace().or(CharMatcher.anyOf("|;&()/\"'`"))).omitEmptyStrings();
  private static final int DEEPEST_QUOTING = 3;

  private Commands() {}

  /** The quoted strings and here-documents of {@code text} that are SQL, if it runs a client. */
  public static List<String> sqlIn(String text, Dialect dialect) {
    List<String> found = new ArrayList<>();
    if (CharMatcher.anyOf("'\"`<").matchesAnyOf(text) && runsClient(text)) {
      collect(text, dialect, DEEPEST_QUOTING, found);
    }
    return found;
  }

  /** Turns psql's {@code \copy} into the statement that it stands for, keeping every offset. */
  public static String withoutBackslash(String sql) {
    String stripped = sql.stripLeading();
    return stripped.regionMatches(true, 0, "\\copy ", 0, 6)
        ? " ".repeat(sql.length() - stripped.length() + 1) + stripped.substring(1)
        : sql;
  }

  private static boolean runsClient(String text) {
    return CALLS.stream().anyMatch(text::contains)
        || WORDS.splitToStream(text).map(Ascii::toLowerCase).anyMatch(CLIENTS::contains);
  }

  private static void collect(String text, Dialect dialect, int depth, List<String> found) {
    int lastLine = text.lastIndexOf('\n');
    int at = 0;
    while (at < text.length()) {
      StringBuilder part = new StringBuilder();
      char c = text.charAt(at);
      if (at < lastLine && text.startsWith("<<", at) && !text.startsWith("<<<", at)) {
        at = hereDocument(text, at + 2, part);
      } else if (c == '\'' || c == '"' || c == '`') {
        at = quoted(text, at, part);
      } else {
        at += text.startsWith("<<<", at) ? 3 : 1;
        continue;
      }
      String candidate = part.toString();
      if (SqlText.isSql(withoutBackslash(candidate), dialect)) {
        found.add(candidate);
      } else if (depth > 1) {
        collect(candidate, dialect, depth - 1, found);
      }
    }
  }

  /** Reads one shell word, whose quoted pieces may stand side by side, as in {@code 'a'\''b'}. */
  private static int quoted(String text, int open, StringBuilder into) {
    int at = open;
    while (at < text.length() && "'\"`".indexOf(text.charAt(at)) >= 0) {
      String quote = text.substring(at, at + 1);
      String close = text.startsWith(quote.repeat(3), at) ? quote.repeat(3) : quote;
      for (at += close.length(); at < text.length() && !text.startsWith(close, at); at++) {
        boolean escape = text.charAt(at) == '\\' && at + 1 < text.length();
        if (escape && (quote + "\\$`").indexOf(text.charAt(at + 1)) >= 0) {
          at++;
        }
        into.append(text.charAt(at));
      }
      at += close.length();
      if (text.startsWith("\\'", at)) {
        into.append('\'');
        at += 2;
      }
    }
    return at;
  }

  private static int hereDocument(String text, int from, StringBuilder into) {
    int body = text.indexOf('\n', from);

    String header = CharMatcher.anyOf("-'\" ").trimLeadingFrom(text.substring(from, body));
    int length = CharMatcher.anyOf("'\" |>;\r").indexIn(header);
    int end = text.indexOf("\n" + (length < 0 ? header : header.substring(0, length)), body + 1);
    end = end < 0 ? text.length() : end;
    into.append(text, body + 1, end);
    return end;
  }
}
