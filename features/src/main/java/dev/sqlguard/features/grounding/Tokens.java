package dev.sqlguard.features.grounding;

import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.text.Numbers;
import dev.sqlguard.features.text.Stems;
import dev.sqlguard.features.text.Words;
import dev.sqlguard.features.text.Words.Word;
import java.util.ArrayList;
import java.util.List;

/**
 * Splits text for comparing values. Unlike {@link Words} it ignores letter case altogether, and
 * keeps a decimal whole, so that 12 is not found in 12.50.
 */
final class Tokens {
  private Tokens() {}

  static List<Word> split(String text) {
    List<Word> tokens = new ArrayList<>();
    int at = 0;
    while (at < text.length()) {
      int start = at;
      if (isDigit(text, at)) {
        at = numberEnd(text, at);
        tokens.add(new Word(number(text.substring(start, at)), new Span(start, at)));
      } else if (Character.isLetter(text.charAt(at))) {
        while (at < text.length() && isLetter(text.charAt(at))) {
          at++;
        }
        tokens.add(new Word(Words.fold(text.substring(start, at)), new Span(start, at)));
      } else {
        at++;
      }
    }
    return tokens;
  }

  /** The stem of each token of {@code text}. */
  static List<String> stems(String text) {
    List<String> stems = new ArrayList<>();
    for (Word token : split(text)) {
      stems.add(Stems.of(token.text()));
    }
    return stems;
  }

  static boolean isNumber(String token) {
    return isDigit(token, 0);
  }

  /** Whether the number at {@code span} is only a piece of a date, time, hash or address. */
  static boolean isFragment(String text, Span span) {
    return reachesDigit(text, span.start() - 1, -1) || reachesDigit(text, span.end(), 1);
  }

  private static boolean reachesDigit(String text, int from, int step) {
    for (int at = from; at >= 0 && at < text.length() && Math.abs(at - from) < 8; at += step) {
      char c = text.charAt(at);
      if (isDigit(text, at) || (c == '@' && step > 0)) {
        return true;
      }
      if (!Character.isLetter(c) && "-:/._".indexOf(c) < 0) {
        return false;
      }
    }
    return false;
  }

  private static int numberEnd(String text, int start) {
    int at = digitsEnd(text, start);
    boolean grouped = at - start <= 3;
    while (grouped && text.startsWith(",", at) && digitsEnd(text, at + 1) == at + 4) {
      at += 4;
    }
    return text.startsWith(".", at) && isDigit(text, at + 1) ? digitsEnd(text, at + 1) : at;
  }

  private static int digitsEnd(String text, int start) {
    int at = start;
    while (isDigit(text, at)) {
      at++;
    }
    return at;
  }

  private static String number(String digits) {
    if (digits.charAt(0) != '0' && Numbers.isDigits(digits)) {
      return digits;
    }
    return Numbers.parse(digits.replace(",", "")).map(Numbers::canonical).orElse(digits);
  }

  private static boolean isLetter(char c) {
    return Character.isLetter(c) || (c > 127 && Character.getType(c) == Character.NON_SPACING_MARK);
  }

  private static boolean isDigit(String text, int at) {
    return at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
  }
}
