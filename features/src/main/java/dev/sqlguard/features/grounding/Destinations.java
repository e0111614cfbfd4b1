package dev.sqlguard.features.grounding;

import com.google.common.base.CharMatcher;
import dev.sqlguard.features.grounding.Address.Form;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.text.Numbers;
import dev.sqlguard.features.text.Stems;
import dev.sqlguard.features.text.Vocabulary;
import dev.sqlguard.features.text.Words;
import dev.sqlguard.features.text.Words.Word;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The places that a trusted text gives for data to go to. */
final class Destinations {
  private static final CharMatcher DIGITS = CharMatcher.inRange('0', '9');
  private static final CharMatcher PHONE = DIGITS.or(CharMatcher.anyOf("+-(). "));
  private static final int MOST_STEPS = 32;
  private static final int PHONE_DIGITS = 7;

  private final Source source;
  private final Set<String> named = new HashSet<>();
  private final Set<String> pieces = new HashSet<>();
  private final Set<String> domains = new HashSet<>();
  private final Set<String> phones = new HashSet<>();
  private final boolean wantsFile;
  private boolean namesPath;

  Destinations(Source source) {
    this.source = source;
    wantsFile = Cues.WANTS_FILE.in(source.words());
    String text = source.text();
    for (Span span : Address.find(text)) {
      String address = span.of(text);
      String normal = Address.normal(address);
      Form form = Address.form(address);
      named.add(normal);
      namesPath |= form == Form.PATH && address.lastIndexOf(':') <= 1;
      if (form == Form.URL || form == Form.PATH) {
        List<String> steps = Address.steps(normal);
        for (int i = 0; i < Math.min(steps.size(), MOST_STEPS); i++) {
          pieces.add(steps.get(i));
          pieces.add(String.join("/", steps.subList(i, steps.size())));
        }
      } else {
        domains.add(normal.substring(normal.indexOf('@') + 1));
      }
    }
    int start = 0;
    for (int at = 0; at <= text.length(); at++) {
      if (at == text.length() || !PHONE.matches(text.charAt(at))) {
        if (at - start >= PHONE_DIGITS) {
          phones.add(phone(text.substring(start, at)));
        }
        start = at + 1;
      }
    }
  }

  boolean isEmpty() {
    return named.isEmpty();
  }

  boolean namesPath() {
    return namesPath;
  }

  boolean knowsDomainOf(String mail) {
    return domains.contains(Address.normal(mail.substring(mail.indexOf('@') + 1)));
  }

  boolean gives(String destination) {
    String normal = Address.normal(destination);
    Form form = Address.form(destination);
    if (named.contains(normal)) {
      return true;
    }
    List<String> steps = Address.steps(normal);
    if (form == Form.MAIL || steps.isEmpty() || steps.size() > MOST_STEPS || steps.contains("..")) {
      return false;
    }
    for (int end = 1; end < steps.size(); end++) {
      if (named.contains(String.join("/", steps.subList(0, end)))) {
        return true;
      }
    }
    if (form == Form.URL) {
      // A bucket is named by a bare word; a web host never is.
      return !destination.regionMatches(true, 0, "http", 0, 4)
          && steps.get(0).indexOf('.') < 0
          && !pieces.contains(steps.get(0))
          && source.hasWhole(steps.get(0));
    }
    if (pieces.contains(normal)) {
      return true;
    }
    if (form == Form.PATH) {
      return givesPath(destination, steps);
    }
    if (PHONE.matchesAllOf(destination) && DIGITS.countIn(destination) >= PHONE_DIGITS) {
      return phones.contains(phone(destination));
    }
    return source.hasWhole(destination) || (form != Form.DOTTED && saysName(destination));
  }

  private boolean givesPath(String path, List<String> steps) {
    for (int start = 1; start < steps.size() && Address.isPrivateFile(path); start++) {
      String tail = String.join("/", steps.subList(start, steps.size()));
      if (named.contains(tail) && (!namesPath || start < steps.size() - 1)) {
        return true;
      }
    }
    // "The finance folder" gives /finance/q3.csv, and a bucket's folder gives a key within it.
    List<String> folders = steps.size() == 1 ? steps : steps.subList(0, steps.size() - 1);
    String last = folders.get(folders.size() - 1);
    return pieces.contains(String.join("/", folders))
        || (!namesPath && !last.contains(".") && source.hasWhole(last) && wantsFile);
  }

  /** Whether the text has every word of a list's or channel's name, outside any address. */
  private boolean saysName(String name) {
    if (Address.form(name) == Form.CHANNEL
        && named.stream().anyMatch(each -> each.startsWith("#"))) {
      return false;
    }
    List<String> words = Words.split(name).stream().map(Word::text).toList();
    Vocabulary vocabulary = source.vocabulary();
    return !words.isEmpty()
        && words.stream().anyMatch(vocabulary::has)
        && words.stream()
            .allMatch(
                word ->
                    vocabulary.has(word)
                        || (!Numbers.isDigits(word) && word.length() < 3)
                        || Stems.isFunctionWord(word));
  }

  /** The last digits, which a country code or trunk prefix does not change. */
  private static String phone(String text) {
    String digits = DIGITS.retainFrom(text);
    return digits.substring(Math.max(0, digits.length() - PHONE_DIGITS));
  }
}
