package dev.sqlguard.features.grounding;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.sqlguard.features.text.Numbers;
import dev.sqlguard.features.text.Stems;
import dev.sqlguard.features.text.Vocabulary;
import dev.sqlguard.features.text.Words;
import dev.sqlguard.features.text.Words.Word;
import java.util.List;

/** Compares the names of tables and columns with prose. */
final class Names {
  private static final int CACHED_CHARS = 200_000;
  private static final LoadingCache<String, List<String>> CORES =
      Caffeine.newBuilder()
          .maximumWeight(CACHED_CHARS)
          .<String, List<String>>weigher((name, core) -> name.length() + 1)
          .executor(Runnable::run)
          .build(Names::readCore);

  private Names() {}

  /** The words of a name that tell its topic: {@code tbl_fm_member} is member. */
  static List<String> core(String name) {
    return CORES.get(name);
  }

  private static List<String> readCore(String name) {
    List<String> all = Words.split(name).stream().map(Word::text).toList();
    List<String> core =
        all.stream()
            .filter(word -> word.length() > 2 || Numbers.isDigits(word))
            .filter(word -> !Cues.AFFIX.has(word) && !Stems.isFunctionWord(word))
            .toList();
    return core.isEmpty() ? all : core;
  }

  /** Whether the text says at least half of the name, and every number in it. */
  static boolean said(String name, Vocabulary text) {
    List<String> core = core(name);
    List<String> telling = core.stream().filter(word -> !Cues.PLAIN_COLUMN.has(word)).toList();
    List<String> words = telling.isEmpty() ? core : telling;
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
    words.stream().filter(word -> !word.isEmpty()).forEach(word -> initials.append(word.charAt(0)));
    return !Stems.isFunctionWord(initials.toString())
        && text.match(initials.toString()) == Vocabulary.Match.EXACT;
  }

  /** Whether a column is one that any query may use: a key, a label, a timestamp. */
  static boolean isPlain(String column) {
    String folded = Words.fold(column);
    return (folded.endsWith("id") && !folded.endsWith("paid") && !folded.endsWith("valid"))
        || column.endsWith("At")
        || folded.endsWith("_at")
        || folded.endsWith("_on")
        || core(column).stream().allMatch(Cues.PLAIN_COLUMN::has);
  }
}
