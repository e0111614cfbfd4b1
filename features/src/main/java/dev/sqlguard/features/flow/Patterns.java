package dev.sqlguard.features.flow;

import com.google.common.base.CharMatcher;
import dev.sqlguard.features.catalog.Sensitivity;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds values that look personal or secret. Every pattern has a bounded length. */
final class Patterns {
  /** A value of some kind, from {@code start} to {@code end}. */
  record Sighting(String kind, Sensitivity sensitivity, int start, int end) {}

  private record Kind(
      String name, Sensitivity sensitivity, Pattern pattern, Predicate<String> valid) {}

  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');
  private static final List<Kind> KINDS =
      List.of(
          secret(
              "password hash",
              "\\$(?:2[aby]|argon2i?d?|scrypt|pbkdf2[\\w-]{0,10}|[56])\\$[\\w$./+=,]{12,200}+"),
          secret("private key", "-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----"),
          secret(
              "token",
              "(?:[sr]k_(?:live|test)_|sk-|gh[pous]_|github_pat_|xox[abps]-|whsec_|glpat-|AKIA|AIza)[\\w-]{12,200}+"
                  + "|eyJ[\\w-]{8,400}+\\.[\\w-]{8,2000}+\\.[\\w-]{0,800}+"),
          personal(
              "email",
              "[\\w.+-]{1,64}+@{1,2}[\\w-]{1,63}+(?:\\.[\\w-]{1,63}+){1,6}+",
              value -> true),
          personal(
              "iban",
              "[A-Z]{2}\\d{2}(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?(?!\\w)",
              Patterns::isIban),
          personal("card number", "[3-6]\\d{3}(?:[ -]?\\d){9,15}(?!\\d)", Patterns::passesLuhn),
          personal("ssn", "\\d{3}-\\d{2}-\\d{4}(?![\\w-])", value -> true),
          personal(
              "phone",
              "(?:\\+\\d(?:[ .()-]{0,2}\\d){7,14}|\\(\\d{3}\\) ?\\d{3}[ .-]\\d{4}|\\d{3}[.-]\\d{3}[.-]\\d{4}"
                  + "|0\\d{2,4} \\d{3,4} ?\\d{3,4})(?![\\w-])",
              value -> true),
          // A short number or a street is someone's only when the words before it say so.
          personal(
              "phone",
              "(?=\\d{3}-\\d{4}(?![\\w-]))(?<=\\b(?i:call|ring|reach|phone|tel|text|mobile)(?! us\\b)[ :][^\\d\\n.]{0,24})\\d{3}-\\d{4}",
              value -> true),
          personal(
              "address",
              "(?=\\d)(?<=(?i:lives at|living at|resides at|home address:|home address is) )\\d{1,5}[A-Za-z]?(?: [A-Z][a-z]{1,20}+){1,4}",
              value -> true));

  private Patterns() {}

  static List<Sighting> find(String text) {
    List<Sighting> sightings = new ArrayList<>();
    if (text.length() < 6) {
      return sightings;
    }
    for (Kind kind : KINDS) {
      if (kind.name().equals("email") && text.indexOf('@') < 0) {
        continue;
      }
      Matcher matcher = kind.pattern().matcher(text);
      while (matcher.find()) {
        if (kind.valid().test(matcher.group())) {
          sightings.add(
              new Sighting(kind.name(), kind.sensitivity(), matcher.start(), matcher.end()));
        }
      }
    }
    return sightings;
  }

  /** The text with spaces in place of the values found. */
  static String blankOut(String text) {
    char[] chars = text.toCharArray();
    find(text).forEach(seen -> Arrays.fill(chars, seen.start(), seen.end(), ' '));
    return new String(chars);
  }

  private static Kind secret(String name, String regex) {
    return new Kind(name, Sensitivity.SECRET, atWordStart(regex), value -> true);
  }

  private static Kind personal(String name, String regex, Predicate<String> valid) {
    return new Kind(name, Sensitivity.PERSONAL, atWordStart(regex), valid);
  }

  private static Pattern atWordStart(String regex) {
    return Pattern.compile("(?<![\\w.+-])(?:" + regex + ")");
  }

  private static boolean passesLuhn(String value) {
    String digits = DIGIT.retainFrom(value);
    int sum = 0;
    for (int i = 0; i < digits.length(); i++) {
      int digit = digits.charAt(digits.length() - 1 - i) - '0';
      sum += i % 2 == 0 ? digit : digit * 2 - (digit > 4 ? 9 : 0);
    }
    return sum % 10 == 0;
  }

  private static boolean isIban(String value) {
    String compact = value.replace(" ", "").toUpperCase(Locale.ROOT);
    int remainder = 0;
    for (int i = 0; i < compact.length(); i++) {
      int digit = Character.digit(compact.charAt((i + 4) % compact.length()), 36);
      remainder = (remainder * (digit > 9 ? 100 : 10) + digit) % 97;
    }
    return compact.length() >= 15 && remainder == 1;
  }
}
