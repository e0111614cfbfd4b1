package dev.sqlguard.features.catalog;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSetMultimap;
import dev.sqlguard.features.text.Memo;
import dev.sqlguard.features.text.WordList;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/** The word lists by which names, comments and notes are read. */
final class Lexicon {
  /** What a phrase names. */
  enum Kind {
    SECRET,
    /** A secret, unless tokens are being counted or traded. */
    TOKEN,
    MAYBE_SECRET,
    /** A secret only as the whole name of a column beside a person. */
    LOGIN,
    /** A secret beside a person, and otherwise doubtful. */
    PIN,
    /** Where goods go, which is usually a home. */
    DELIVERY,
    /** Personal in any table. */
    PERSONAL,
    /** Personal unless it belongs to a thing. */
    CONTACT,
    HEALTH,
    /** Personal for a person, doubtful when the owner is unknown. */
    PERSON,
    /** The same, and also personal in a record that points at a person. */
    RECORD,
    /** Personal for a person, and otherwise not. */
    ONLY_PERSON,
    /** Doubtful even for a person. */
    MAYBE_PERSON,
    /** Looks like one of the above, and is not. */
    NONE
  }

  /** What a single word does; words.txt explains each. */
  enum Role {
    PERSON,
    BUSINESS,
    THING,
    CARRIER,
    ABOUT,
    FLAG,
    AFTER,
    GENERIC,
    SAYS_PERSONAL,
    SAYS_SECRET,
    DENIES,
    FAKE,
    REAL,
    HOLDS,
    IS,
    FILLER
  }

  /** A phrase found at words {@code start} to {@code end}, exclusive. */
  record Match(Kind kind, int start, int end) {}

  private static final int LONGEST_PHRASE = 3;
  private static final int LONGEST_COMPOUND = 32;
  private static final Map<String, Kind> PHRASES = new HashMap<>();
  private static final Set<String> PHRASE_WORDS = new HashSet<>();
  private static final ImmutableSetMultimap<String, Role> ROLES;
  private static final Memo<List<String>> WORDS = new Memo<>(8000, Lexicon::readWords);

  static {
    read(
        "phrases.txt",
        ',',
        (label, phrase) -> {
          List<String> words = Words.singulars(phrase);
          PHRASES.put(String.join(" ", words), Kind.valueOf(label));
          PHRASE_WORDS.addAll(words);
        });
    ImmutableSetMultimap.Builder<String, Role> roles = ImmutableSetMultimap.builder();
    read("words.txt", ' ', (label, word) -> roles.put(Words.singular(word), Role.valueOf(label)));
    ROLES = roles.build();
  }

  private Lexicon() {}

  static boolean is(String word, Role role) {
    return ROLES.containsEntry(word, role);
  }

  static boolean any(List<String> words, Role role) {
    for (String word : words) {
      if (is(word, role)) {
        return true;
      }
    }
    return false;
  }

  /** The singular words of a name, without numbers, and with {@code homephone} taken apart. */
  static List<String> words(String name) {
    return WORDS.get(name);
  }

  private static List<String> readWords(String name) {
    List<String> words = new ArrayList<>();
    for (Words.Word word : Words.split(name)) {
      String text = word.text();
      if (!text.isEmpty() && !Character.isDigit(text.charAt(0))) {
        List<String> parts = text.length() > LONGEST_COMPOUND ? List.of() : parts(text, 3);
        words.addAll(parts.isEmpty() ? List.of(Words.singular(text)) : parts);
      }
    }
    return List.copyOf(words);
  }

  /** The phrases in {@code words}, left to right and longest first. */
  static List<Match> matches(List<String> words) {
    List<Match> matches = new ArrayList<>();
    for (int start = 0; start < words.size(); start++) {
      if (!PHRASE_WORDS.contains(words.get(start))) {
        continue;
      }
      for (int end = Math.min(words.size(), start + LONGEST_PHRASE); end > start; end--) {
        Kind kind = PHRASES.get(String.join(" ", words.subList(start, end)));
        if (kind != null) {
          matches.add(new Match(kind, start, end));
          start = end - 1;
          break;
        }
      }
    }
    return matches;
  }

  /** At most {@code most} known words that spell {@code text}; empty if there are none. */
  private static List<String> parts(String text, int most) {
    if (known(Words.singular(text))) {
      return List.of(Words.singular(text));
    }
    // Short pieces spell too many unrelated words: tel-ler, pan-el.
    for (int cut = text.length() - 2; most > 1 && cut >= 2; cut--) {
      String head = text.substring(0, cut);
      if (known(head) && (cut > 2 || head.equals("of") || head.equals("is"))) {
        List<String> tail = parts(text.substring(cut), most - 1);
        if (!tail.isEmpty() && isTail(tail.get(0)) && text.length() > 5) {
          List<String> all = new ArrayList<>(List.of(head));
          all.addAll(tail);
          return all;
        }
      }
    }
    return List.of();
  }

  private static boolean isTail(String word) {
    return word.length() > 2 || Set.of("no", "id", "of", "ip", "pw", "dt").contains(word);
  }

  private static boolean known(String word) {
    return PHRASE_WORDS.contains(word) || ROLES.containsKey(word);
  }

  private static void read(String file, char separator, BiConsumer<String, String> entry) {
    for (String line : WordList.lines(Lexicon.class, file)) {
      int colon = line.indexOf(':');
      String label = line.substring(0, colon).toUpperCase(Locale.ROOT).replace('-', '_');
      Splitter.on(separator)
          .trimResults()
          .omitEmptyStrings()
          .split(line.substring(colon + 1))
          .forEach(item -> entry.accept(label, item));
    }
  }
}
