package dev.sqlguard.features.grounding;

import dev.sqlguard.features.text.Memo;
import dev.sqlguard.features.text.Numbers;
import dev.sqlguard.features.text.Stems;
import dev.sqlguard.features.text.Vocabulary;
import dev.sqlguard.features.text.Words;
import dev.sqlguard.features.text.Words.Word;
import java.util.ArrayList;
import java.util.List;

/** Compares the names of tables and columns with prose. */
final class Names {
  private static final Memo<Reading> READINGS = new Memo<>(12_000, Names::read);

  /**
   * What follows from a name alone.
   *
   * @param telling the words of its core that are not in every table; failing that, all of them
   */
  private record Reading(List<String> core, List<String> telling, String key, boolean plain) {}

  private Names() {}

  /** The words of a name that tell its topic: {@code tbl_fm_member} is member. */
  static List<String> core(String name) {
    return READINGS.get(name).core();
  }

  /** Its core in the singular, run together: {@code tbl_order_items} is orderitem. */
  static String key(String name) {
    return READINGS.get(name).key();
  }

  /** Whether a column is one that any query may use: a key, a label, a timestamp. */
  static boolean isPlain(String column) {
    return READINGS.get(column).plain();
  }

  private static Reading read(String name) {
    List<String> core = readCore(name);
    List<String> telling = new ArrayList<>();
    StringBuilder key = new StringBuilder();
    for (String word : core) {
      key.append(Words.singular(word));
      if (!Cues.PLAIN_COLUMN.has(word)) {
        telling.add(word);
      }
    }
    return new Reading(
        core,
        telling.isEmpty() ? core : List.copyOf(telling),
        key.toString(),
        telling.isEmpty() || endsPlainly(name));
  }

  private static List<String> readCore(String name) {
    List<String> all = new ArrayList<>();
    List<String> core = new ArrayList<>();
    for (Word each : Words.split(name)) {
      String word = each.text();
      all.add(word);
      if ((word.length() > 2 || Numbers.isDigits(word))
          && !Cues.AFFIX.has(word)
          && !Stems.isFunctionWord(word)) {
        core.add(word);
      }
    }
    return List.copyOf(core.isEmpty() ? all : core);
  }

  /** Whether the text says at least half of the name, and every number in it. */
  static boolean said(String name, Vocabulary text) {
    Reading reading = READINGS.get(name);
    List<String> core = reading.core();
    List<String> words = reading.telling();
    int said = 0;
    for (String word : words) {
      if (text.has(word)) {
        said++;
      } else if (Numbers.isDigits(word) && word.length() > 1) {
        return false;
      }
    }
    return (said > 0 && said * 2 >= words.size())
        || (words.size() > 1 && text.has(String.join("", words)))
        || (core.size() > 1 && hasInitials(core, text));
  }

  private static boolean hasInitials(List<String> words, Vocabulary text) {
    StringBuilder initials = new StringBuilder();
    for (String word : words) {
      if (!word.isEmpty()) {
        initials.append(word.charAt(0));
      }
    }
    return !Stems.isFunctionWord(initials.toString())
        && text.match(initials.toString()) == Vocabulary.Match.EXACT;
  }

  private static boolean endsPlainly(String column) {
    String folded = Words.fold(column);
    return (folded.endsWith("id") && !folded.endsWith("paid") && !folded.endsWith("valid"))
        || column.endsWith("At")
        || folded.endsWith("_at")
        || folded.endsWith("_on");
  }
}
