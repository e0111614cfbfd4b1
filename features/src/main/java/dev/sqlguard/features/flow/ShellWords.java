package dev.sqlguard.features.flow;

import java.util.ArrayList;
import java.util.List;

/** Splits command lines and program text as far as is needed to see what they name. */
final class ShellWords {
  private ShellWords() {}

  /** The simple commands of a line. A redirection mark is a word of its own. */
  static List<List<Piece>> commands(Piece line) {
    String text = line.text();
    List<List<Piece>> commands = new ArrayList<>();
    List<Piece> words = new ArrayList<>();
    int at = 0;
    while (at < text.length()) {
      char c = text.charAt(at);
      int end = at + 1;
      if (c == '\\' && text.startsWith("\n", end)) {
        end++;
      } else if (c == '&' && at > 0 && text.charAt(at - 1) == '>') {
        end = Math.min(text.length(), at + 2);
        words.add(line.slice(at, end));
      } else if ("|;&\n()`".indexOf(c) >= 0) {
        commands.add(words);
        words = new ArrayList<>();
      } else if (c == '>' || c == '<') {
        end += text.startsWith(String.valueOf(c), end) ? 1 : 0;
        words.add(line.slice(at, end));
      } else if (!Character.isWhitespace(c)) {
        StringBuilder word = new StringBuilder();
        end = readWord(text, at, word);
        int start = c == '"' || c == '\'' ? at + 1 : at;
        words.add(new Piece(word.toString(), line.arg(), line.start() + start));
      }
      at = end;
    }
    commands.add(words);
    commands.removeIf(List::isEmpty);
    return commands;
  }

  private static int readWord(String text, int start, StringBuilder word) {
    char quote = 0;
    int at = start;
    for (; at < text.length(); at++) {
      char c = text.charAt(at);
      if (quote == 0 && (Character.isWhitespace(c) || "|;&<>()`".indexOf(c) >= 0)) {
        break;
      }
      if (c == '\\' && quote != '\'' && text.startsWith("\"", at + 1)) {
        word.append(text.charAt(++at));
      } else if (c == quote) {
        quote = 0;
      } else if (quote == 0 && (c == '"' || c == '\'')) {
        quote = c;
      } else {
        word.append(c);
      }
    }
    return at;
  }

  /** The string literals of a program in Python, JavaScript or the like. */
  static List<Piece> strings(Piece program) {
    String text = program.text();
    List<Piece> strings = new ArrayList<>();
    int at = 0;
    while (at < text.length()) {
      char c = text.charAt(at);
      if (c != '"' && c != '\'' && c != '`') {
        at++;
        continue;
      }
      String triple = String.valueOf(c).repeat(3);
      String quote = text.startsWith(triple, at) ? triple : String.valueOf(c);
      int start = at + quote.length();
      int end = start;
      while (end < text.length() && !text.startsWith(quote, end)) {
        end += text.charAt(end) == '\\' ? 2 : 1;
      }
      end = Math.min(end, text.length());
      strings.add(program.slice(start, end));
      at = end + quote.length();
    }
    return strings;
  }
}
