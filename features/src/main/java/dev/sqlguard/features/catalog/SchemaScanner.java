package dev.sqlguard.features.catalog;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import dev.sqlguard.features.catalog.Piece.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/**
 * Cuts schema text into pieces. Unlike the SQL lexer it keeps comments and line ends, and accepts
 * anything, since people mix DDL of any dialect with prose.
 */
final class SchemaScanner {
  private static final int LONGEST_QUOTE = 2000;
  private static final int LONGEST_NAME = 128;
  private static final int DEEPEST = 32;
  private static final CharMatcher VERSION = CharMatcher.anyOf("0123456789 ");

  private record Open(int start, List<Piece> outer) {}

  private final String text;
  private final Deque<Open> open = new ArrayDeque<>();
  private List<Piece> pieces = new ArrayList<>();
  private int at;
  private boolean unwrapped;

  private SchemaScanner(String text) {
    this.text = text;
  }

  static List<Piece> scan(String text) {
    SchemaScanner scanner = new SchemaScanner(text);
    while (scanner.at < text.length()) {
      scanner.next();
    }
    scanner.closeAll();
    return scanner.pieces;
  }

  private void next() {
    char c = text.charAt(at);
    if (c == '\n') {
      add(Kind.NEWLINE, "", at + 1);
    } else if (Character.isWhitespace(c) || text.startsWith("```", at)) {
      at += c == '`' ? 3 : 1;
    } else if (text.startsWith("--", at) || text.startsWith("//", at) || hashComment()) {
      comment(c == '#' ? 1 : 2, "\n", 0);
    } else if (unwrapped && text.startsWith("*/", at)) {
      unwrapped = false;
      at += 2;
    } else if (text.startsWith("/*", at)) {
      if (!unwrap()) {
        comment(2, "*/", 2);
      }
    } else if (text.startsWith("U&\"", at)) {
      escapedName();
    } else if (Character.isLetterOrDigit(c) || c == '_') {
      word();
    } else if (!quoted(c) && !(c == '$' && body())) {
      symbol(c);
    }
  }

  /** At the start of a line, {@code #} is more often a Markdown heading. */
  private boolean hashComment() {
    return text.startsWith("# ", at)
        && Piece.at(pieces, pieces.size() - 1).end() > 0
        && !pieces.get(pieces.size() - 1).endsLine()
        && text.charAt(at - 1) != '#';
  }

  private void comment(int opener, String closer, int consumed) {
    int end = text.indexOf(closer, at + opener);
    int stop = end < 0 ? text.length() : end;
    add(Kind.COMMENT, text.substring(at + opener, stop).strip(), end < 0 ? stop : end + consumed);
  }

  private void word() {
    int end = at;
    while (end < text.length() && inWord(end)) {
      end++;
    }
    add(Kind.WORD, text.substring(at, end), end);
  }

  private boolean inWord(int index) {
    char c = text.charAt(index);
    boolean beforeLetter = index + 1 < text.length() && Character.isLetter(text.charAt(index + 1));
    // An apostrophe in prose, but not the quote of N'text'; a hyphen as in my-project.
    boolean joins = beforeLetter && (c == '-' || (c == '\'' && index - at > 1));
    return Character.isLetterOrDigit(c) || c == '_' || joins;
  }

  private boolean quoted(char c) {
    if ("'\"`[".indexOf(c) < 0) {
      return false;
    }
    char closer = c == '[' ? ']' : c;
    int limit = Math.min(text.length(), at + (c == '[' ? LONGEST_NAME : LONGEST_QUOTE));
    for (int i = at + 1; i < limit; i++) {
      char here = text.charAt(i);
      if (here == c && c != '[' && i + 1 < text.length() && text.charAt(i + 1) == c) {
        i++;
      } else if (here == closer) {
        String inside = text.substring(at + 1, i);
        String name = inside.replace("" + closer + closer, "" + closer);
        add(c == '\'' ? Kind.STRING : Kind.QUOTED, c == '\'' ? inside : name, i + 1);
        return true;
      } else if ((c != '\'' && here == '\n') || (c == '[' && ",\"'{[".indexOf(here) >= 0)) {
        break;
      }
    }
    return false;
  }

  /** mysqldump wraps its views and triggers in comments that the server runs. */
  private boolean unwrap() {
    int word = text.startsWith("/*!", at) ? VERSION.negate().indexIn(text, at + 3) : -1;
    if (word < 0
        || Stream.of("CREATE", "DEFINER", "TRIGGER", "VIEW")
            .noneMatch(start -> text.startsWith(start, word))) {
      return false;
    }
    unwrapped = true;
    at = word;
    return true;
  }

  private void escapedName() {
    at += 2;
    if (quoted('"')) {
      Piece written = pieces.remove(pieces.size() - 1);
      StringBuilder name = new StringBuilder(written.text());
      for (int i = name.indexOf("\\");
          i >= 0 && i + 5 <= name.length();
          i = name.indexOf("\\", i + 1)) {
        Integer code = Ints.tryParse(name.substring(i + 1, i + 5), 16);
        if (code != null) {
          name.replace(i, i + 5, String.valueOf((char) code.intValue()));
        }
      }
      pieces.add(Piece.of(Kind.ESCAPED, name.toString(), written.start() - 2, at));
    }
  }

  /** Dollar quotes, after AS only: elsewhere they are prices, or MySQL's delimiter. */
  private boolean body() {
    int last = pieces.size() - 1;
    while (Piece.at(pieces, last).endsLine()) {
      last--;
    }
    int end = at + 1;
    while (end < text.length() && inWord(end)) {
      end++;
    }
    if (!Piece.at(pieces, last).is("as") || !text.startsWith("$", end)) {
      return false;
    }
    String tag = text.substring(at, end + 1);
    int close = text.indexOf(tag, end + 1);
    add(
        Kind.BODY,
        close < 0 ? "" : text.substring(end + 1, close),
        close < 0 ? text.length() : close + tag.length());
    return true;
  }

  private void symbol(char c) {
    if ("([{".indexOf(c) >= 0 && open.size() < DEEPEST) {
      open.push(new Open(at++, pieces));
      pieces = new ArrayList<>();
    } else if (")]}".indexOf(c) >= 0 && !open.isEmpty()) {
      at++;
      close();
    } else {
      int length = text.startsWith("->", at) || text.startsWith("$$", at) ? 2 : 1;
      length = text.startsWith("...", at) ? 3 : length;
      add(Kind.SYMBOL, text.substring(at, at + length), at + length);
    }
  }

  private void closeAll() {
    while (!open.isEmpty()) {
      close();
    }
  }

  private void close() {
    Open group = open.pop();
    String bracket = text.substring(group.start(), group.start() + 1);
    group.outer().add(new Piece(Kind.GROUP, bracket, "", group.start(), at, pieces));
    pieces = group.outer();
  }

  private void add(Kind kind, String value, int end) {
    pieces.add(Piece.of(kind, value, at, end));
    at = end;
  }
}
