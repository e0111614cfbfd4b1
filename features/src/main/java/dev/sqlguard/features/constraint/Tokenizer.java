package dev.sqlguard.features.constraint;

import com.google.common.base.CharMatcher;
import dev.sqlguard.features.constraint.Token.TokenType;
import dev.sqlguard.features.lex.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Cuts a constraint into tokens. No character is dropped but spaces, quotes and hyphens. */
final class Tokenizer {
  private static final Set<String> TOP_LEVEL_DOMAINS =
      Set.of(
          "com",
          "org",
          "net",
          "io",
          "gov",
          "edu",
          "co",
          "uk",
          "de",
          "fr",
          "eu",
          "ca",
          "au",
          "nl",
          "example",
          "internal",
          "local",
          "corp",
          "test");
  private static final Map<String, String> CONTRACTED =
      Map.of("can", "can", "won", "will", "shan", "shall");
  private static final Set<String> PRONOUNS = Set.of("it", "that", "what", "there");
  private static final CharMatcher DIGITS = CharMatcher.inRange('0', '9');
  private static final CharMatcher CLOSING = CharMatcher.anyOf(".,;:!?)'\"`");

  private final String text;
  private final List<Token> tokens = new ArrayList<>();
  private int at;

  private Tokenizer(String text) {
    this.text = text.replace('’', '\'').replace('‘', '\'').replace('“', '"').replace('”', '"');
  }

  static List<Token> split(String text) {
    Tokenizer tokenizer = new Tokenizer(text);
    while (tokenizer.at < text.length()) {
      tokenizer.next();
    }
    return tokenizer.tokens;
  }

  private void next() {
    char c = text.charAt(at);
    if (c == '\n') {
      add(TokenType.STOP, ".", at + 1);
    } else if (Character.isWhitespace(c) || (c == '-' && joinsWords())) {
      at++;
    } else if (text.startsWith("...", at) || text.startsWith("**", at)) {
      at += c == '.' ? 3 : 2;
    } else if (!address() && !quoted(c) && !word()) {
      mark(c);
    }
  }

  private boolean joinsWords() {
    return Character.isLetterOrDigit(peek(at - 1)) && Character.isLetter(peek(at + 1));
  }

  private boolean address() {
    if (at > 0 && !Character.isWhitespace(peek(at - 1)) && peek(at - 1) != '(') {
      return false;
    }
    int end = at;
    while (end < text.length() && !Character.isWhitespace(peek(end)) && peek(end) != ',') {
      end++;
    }
    String run = CLOSING.trimTrailingFrom(text.substring(at, end));
    String bare = CharMatcher.anyOf("'\"`").trimLeadingFrom(run);
    if (bare.startsWith("(") || !isAddress(bare.toLowerCase(Locale.ROOT))) {
      return false;
    }
    int stop = at + run.length();
    add(TokenType.ADDRESS, bare, bare.length() < run.length() && stop < end ? stop + 1 : stop);
    return true;
  }

  private static boolean isAddress(String run) {
    if (run.length() < 2) {
      return false;
    }
    int slash = run.indexOf('/');
    String host = slash < 0 ? run : run.substring(0, slash);
    int dot = host.lastIndexOf('.');
    return run.contains("://")
        || run.contains("@")
        || slash == 0
        || run.endsWith("/")
        || run.startsWith("~/")
        || run.startsWith("./")
        || (run.startsWith("#") && Character.isLetter(run.charAt(1)))
        || (dot > 0 && TOP_LEVEL_DOMAINS.contains(host.substring(dot + 1)));
  }

  private boolean quoted(char quote) {
    if ("'\"`".indexOf(quote) < 0 || Character.isLetterOrDigit(peek(at - 1))) {
      return false;
    }
    int close = text.indexOf(quote, at + 1);
    if (close <= at + 1) {
      return false;
    }
    String inside = text.substring(at + 1, close);
    if (quote == '`' && (inside.contains(" ") || inside.chars().allMatch(Character::isUpperCase))) {
      // Markdown round a piece of SQL.
      at++;
      return true;
    }
    add(quote == '\'' ? TokenType.STRING : TokenType.NAME, inside, close + 1);
    return true;
  }

  private boolean word() {
    int end = at;
    while (inWord(end)) {
      end++;
    }
    if (end == at) {
      return false;
    }
    String raw = text.substring(at, end);
    String lower = raw.toLowerCase(Locale.ROOT);
    if (text.regionMatches(true, end - 1, "n't", 0, 3)) {
      add(
          TokenType.WORD,
          CONTRACTED.getOrDefault(lower, lower.substring(0, lower.length() - 1)),
          end);
      add(TokenType.WORD, "not", end + 2);
    } else if (lower.equals("cannot") || lower.equals("dont")) {
      add(TokenType.WORD, lower.equals("dont") ? "do" : "can", end - 2);
      add(TokenType.WORD, "not", end);
    } else if (lower.equals("e.g") || lower.equals("i.e")) {
      add(TokenType.WORD, lower, peek(end) == '.' ? end + 1 : end);
    } else if (DIGITS.or(CharMatcher.is(',')).matchesAllOf(raw)) {
      add(TokenType.NUMBER, DIGITS.retainFrom(raw), end);
    } else if (lower.length() > 1
        && lower.endsWith("k")
        && DIGITS.countIn(raw) == raw.length() - 1) {
      add(TokenType.NUMBER, DIGITS.retainFrom(raw) + "000", end);
    } else {
      add(
          DIGITS.matches(raw.charAt(0)) && !lower.equals("2fa")
              ? TokenType.MARK
              : isName(raw) ? TokenType.NAME : TokenType.WORD,
          raw,
          end);
    }
    return true;
  }

  private boolean inWord(int i) {
    char c = peek(i);
    char before = peek(i - 1);
    char after = peek(i + 1);
    return switch (c) {
      case '_' -> true;
      case '.' -> i > at && (Character.isLetterOrDigit(after) || after == '*' || after == '_');
      case '*' -> (i > at && (before == '.' || before == '_')) || after == '_';
      case ',' ->
          i > at && DIGITS.matches(before) && DIGITS.matches(peek(i + 3)) && DIGITS.matches(after);
      case ':' -> i > at && DIGITS.matches(before) && DIGITS.matches(after);
      default -> Character.isLetterOrDigit(c);
    };
  }

  private static boolean isName(String raw) {
    for (int i = 1; i < raw.length(); i++) {
      if (Character.isLowerCase(raw.charAt(i - 1)) && Character.isUpperCase(raw.charAt(i))) {
        return true;
      }
    }
    return CharMatcher.anyOf("_.*").matchesAnyOf(raw);
  }

  private void mark(char c) {
    switch (c) {
      case '.', '!', ';' -> add(TokenType.STOP, String.valueOf(c), at + 1);
      case '`' -> at++;
      case ',' -> add(TokenType.MARK, "comma", at + 1);
      case '–', '—', '•' -> add(TokenType.MARK, "-", at + 1);
      case '-' -> add(TokenType.MARK, "-", at + (peek(at + 1) == '-' ? 2 : 1));
      case '≤' -> add(TokenType.MARK, "<=", at + 1);
      case '<', '>' -> {
        int end = at + (peek(at + 1) == '=' ? 2 : 1);
        add(TokenType.MARK, text.substring(at, end), end);
      }
      case '\'' -> apostrophe();
      default -> add(TokenType.MARK, String.valueOf(c), at + 1);
    }
  }

  private void apostrophe() {
    boolean s = Character.toLowerCase(peek(at + 1)) == 's' && !Character.isLetter(peek(at + 2));
    if (text.startsWith("'re ", at)) {
      add(TokenType.WORD, "are", at + 3);
    } else if (s && !tokens.isEmpty() && PRONOUNS.contains(tokens.get(tokens.size() - 1).text())) {
      add(TokenType.WORD, "is", at + 2);
    } else {
      add(TokenType.MARK, "'s", at + (s ? 2 : 1));
    }
  }

  private char peek(int i) {
    return i >= 0 && i < text.length() ? text.charAt(i) : ' ';
  }

  private void add(TokenType type, String raw, int end) {
    tokens.add(new Token(type, raw.toLowerCase(Locale.ROOT), raw, new Span(at, end)));
    at = end;
  }
}
