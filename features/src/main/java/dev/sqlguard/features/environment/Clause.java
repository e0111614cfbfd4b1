package dev.sqlguard.features.environment;

import com.google.common.collect.ImmutableSetMultimap;
import dev.sqlguard.features.text.WordList;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The words between two marks of punctuation. Names such as {@code shop_prod} stay whole.
 *
 * @param end the mark that closes it
 * @param line its line in the text, which tells the turns of a conversation apart
 */
record Clause(List<Token> tokens, char end, int line) {
  private static final ImmutableSetMultimap<String, String> CLASSES =
      WordList.classes(Clause.class, "prose.txt");

  /** A word in lower case, without a possessive ending. */
  record Token(String text, String written, boolean quoted, boolean possessive) {}

  /** The word at {@code index}, or empty beyond either end. */
  String word(int index) {
    return index >= 0 && index < tokens.size() ? tokens.get(index).text() : "";
  }

  int size() {
    return tokens.size();
  }

  /** Whether the word at {@code index} belongs to a class of prose.txt. */
  boolean is(int index, String wordClass) {
    return CLASSES.containsEntry(wordClass, word(index));
  }

  boolean has(int from, int to, String wordClass) {
    Set<String> members = CLASSES.get(wordClass);
    for (int i = Math.max(0, from); i < Math.min(to, size()); i++) {
      if (members.contains(word(i))) {
        return true;
      }
    }
    return false;
  }

  String text(int from, int to) {
    return String.join(
        " ", tokens.subList(from, Math.min(to, size())).stream().map(Token::written).toList());
  }

  /** The position of a word such as "database" that the word at {@code at} describes, or -1. */
  int nounAfter(int at) {
    if (is(at + 1, "place")) {
      return at + 1;
    }
    boolean describes = !is(at + 1, "follower") && !is(at + 1, "data") && !is(at + 1, "origin");
    boolean database =
        List.of("db", "database", "cluster").contains(word(at + 2))
            || word(at + 2).startsWith("env");
    return describes && database ? at + 2 : -1;
  }

  /** The position of the word before {@code at}, past "the", "our" and the like. */
  int leadingWord(int at) {
    int before = at - 1;
    while (before > at - 4 && is(before, "determiner")) {
      before--;
    }
    return before;
  }

  static List<Clause> split(String text) {
    List<Clause> clauses = new ArrayList<>();
    List<Token> tokens = new ArrayList<>();
    int line = 0;
    int at = 0;
    while (at <= text.length()) {
      char c = at < text.length() ? text.charAt(at) : '\n';
      // A leading @ stays with its word, so that @audit_stage is not read as a database.
      if (Character.isLetterOrDigit(c) || c == '@') {
        int end = endOfWord(text, at);
        tokens.add(token(text, at, end));
        at = end;
        continue;
      }
      if (".,;:!?()[]|\n–—".indexOf(c) >= 0 || text.startsWith(" - ", at)) {
        if (!tokens.isEmpty()) {
          clauses.add(new Clause(List.copyOf(tokens), c, line));
          tokens.clear();
        }
        line += c == '\n' ? 1 : 0;
      } else if (text.startsWith("->", at) || c == '→') {
        tokens.add(new Token("into", "into", false, false));
      }
      at++;
    }
    return clauses;
  }

  private static int endOfWord(String text, int start) {
    int end = start + 1;
    while (end < text.length()
        && (Character.isLetterOrDigit(text.charAt(end))
            || ("_-./'’@".indexOf(text.charAt(end)) >= 0
                && end + 1 < text.length()
                && Character.isLetterOrDigit(text.charAt(end + 1))))) {
      end++;
    }
    return end;
  }

  private static String withoutApostrophes(String word) {
    return word.indexOf('\'') < 0
        ? word
        : word.replace("'re", "").replace("'ll", "").replace("'", "");
  }

  private static Token token(String text, int start, int end) {
    String written = text.substring(start, end).replace('’', '\'');
    boolean possessive = written.endsWith("'s");
    written = possessive ? written.substring(0, written.length() - 2) : withoutApostrophes(written);
    boolean quoted = start > 0 && "'\"‘“".indexOf(text.charAt(start - 1)) >= 0;
    return new Token(Words.fold(written), written, quoted, possessive);
  }
}
