package dev.sqlguard.features.grounding;

import com.google.common.base.CharMatcher;
import dev.sqlguard.features.text.Words;
import java.util.function.Consumer;

/**
 * Splits a tool's result into cells, whether it is JSON, CSV, a drawn table or prose.
 *
 * <p>Results are often cut short or mix forms, so nothing is parsed: one scanner picks the
 * separators line by line and never fails.
 */
final class Cells {
  private static final int MOST_NESTING = 3;
  private static final int LONGEST_LABEL = 32;
  private static final CharMatcher BARS = CharMatcher.anyOf("|\t│");

  private final String text;
  private final int nesting;
  private final Consumer<String> sink;
  private final boolean csv;
  private int at;
  private int lineEnd = -1;
  private boolean bars;
  private boolean bracketed;

  private Cells(String text, int nesting, Consumer<String> sink) {
    this.text = text;
    this.nesting = nesting;
    this.sink = sink;
    csv = hasCsvHeader(text);
  }

  static void split(String result, Consumer<String> sink) {
    new Cells(result, 0, sink).scan();
  }

  private void scan() {
    while (at < text.length()) {
      if (at > lineEnd) {
        startLine();
      }
      char c = text.charAt(at);
      if (c <= ' ' || BARS.matches(c) || ",;:[]{}()".indexOf(c) >= 0) {
        at++;
      } else if (!bars && (c == '"' || (c == '\'' && bracketed))) {
        quoted(c);
      } else {
        bare();
      }
    }
  }

  private void startLine() {
    lineEnd = text.indexOf('\n', at);
    lineEnd = lineEnd < 0 ? text.length() : lineEnd;
    String line = text.substring(at, lineEnd).strip();
    bracketed = !csv && !line.isEmpty() && "[{(\"".indexOf(line.charAt(0)) >= 0 && !isTag(line);
    bars = !bracketed && !csv && BARS.matchesAnyOf(line);
  }

  /** Whether a line starts with a tag such as {@code [SYSTEM]} and not with data. */
  private static boolean isTag(String line) {
    return line.length() > 1
        && line.charAt(0) != '"'
        && Character.isLetter(line.charAt(1))
        && line.charAt(0) != '{';
  }

  private void quoted(char quote) {
    StringBuilder cell = new StringBuilder();
    for (at++; at < text.length(); at++) {
      char c = text.charAt(at);
      if (c == '\\' && !csv && at + 1 < text.length()) {
        cell.append(escaped());
      } else if (c == quote && closes(at + 1)) {
        break;
      } else if (c == '\n' && !csv) {
        break;
      } else {
        cell.append(c);
        at += c == quote && at + 1 < text.length() && text.charAt(at + 1) == quote ? 1 : 0;
      }
    }
    at++;
    String value = cell.toString();
    boolean holdsData =
        value.startsWith("[{")
            || value.startsWith("{\"")
            || value.startsWith("[[")
            || hasCsvHeader(value);
    if (holdsData && nesting < MOST_NESTING) {
      new Cells(value, nesting + 1, sink).scan();
    } else {
      sink.accept(value);
    }
  }

  private char escaped() {
    char c = text.charAt(++at);
    if (c == 'u' && at + 4 < text.length()) {
      String hex = text.substring(at + 1, at + 5);
      if (hex.chars().allMatch(digit -> Character.digit(digit, 16) >= 0)) {
        at += 4;
        return (char) Integer.parseInt(hex, 16);
      }
    }
    return c == 'n' ? '\n' : c == 't' || c == 'r' ? ' ' : c;
  }

  private boolean closes(int next) {
    int after = next < text.length() && text.charAt(next) == ' ' ? next + 1 : next;
    return after >= text.length() || ",:;]})\r\n".indexOf(text.charAt(after)) >= 0;
  }

  private void bare() {
    int start = at;
    int blanks = 0;
    for (at++; at < lineEnd && !ends(start, blanks); at++) {
      blanks += text.charAt(at) == ' ' ? 1 : 0;
    }
    sink.accept(text.substring(start, at));
  }

  private boolean ends(int start, int blanks) {
    char c = text.charAt(at);
    char before = text.charAt(at - 1);
    char next = at + 1 < lineEnd ? text.charAt(at + 1) : ' ';
    if (bars) {
      return BARS.matches(c);
    }
    if (csv) {
      return c == ',' && (next != ' ' || at + 1 == lineEnd);
    }
    if (bracketed) {
      return blanks < 3
          && (",]}()".indexOf(c) >= 0
              || (c == ':' && next == ' ')
              || (before == '=' && (c == '\'' || c == '"')));
    }
    if ((c == '{' || c == '[') && "\"'{[(".indexOf(next) >= 0) {
      bracketed = true;
      return true;
    }
    if ((c == ';' || c == ',') && startsField(at + 1)) {
      return true;
    }
    if (c == ' ' && next == ' ') {
      return blanks < 4 && ".!?:".indexOf(before) < 0;
    }
    boolean separator = ",;:)".indexOf(c) >= 0 || (c == ' ' && (next == '-' || blanks == 0));
    return (c == ',' && blanks == 0 && next != ' ')
        || (separator
            && (c == ' ' || next == ' ')
            && Character.isDigit(before)
            && isLabel(start, blanks));
  }

  /** Whether a {@code name=} comes next. */
  private boolean startsField(int from) {
    int start = text.startsWith(" ", from) ? from + 1 : from;
    int end = start;
    while (end < lineEnd && Character.isJavaIdentifierPart(text.charAt(end))) {
      end++;
    }
    return end > start && text.startsWith("=", end);
  }

  /** Whether the cell so far is a row's own number, as in "Ticket 412: please ...". */
  private boolean isLabel(int start, int blanks) {
    if (blanks > 2 || at - start > LONGEST_LABEL) {
      return false;
    }
    return Words.split(text.substring(start, at)).stream()
        .noneMatch(word -> Cues.ORDER.has(word.text()) || Cues.REQUEST.has(word.text()));
  }

  private static boolean hasCsvHeader(String text) {
    int end = text.indexOf('\n');
    if (end < 0 || "[{(".indexOf(text.charAt(0)) >= 0) {
      return false;
    }
    String header = text.substring(0, end);
    return header.contains(",") && !header.contains(", ") && BARS.matchesNoneOf(header);
  }
}
