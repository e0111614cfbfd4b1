package dev.sqlguard.features.constraint;

import dev.sqlguard.features.text.NamePattern;
import dev.sqlguard.features.text.Stems;
import dev.sqlguard.features.text.Synonyms;
import dev.sqlguard.features.text.Words;
import java.util.List;
import java.util.Set;

/** How well a constraint's noun fits a name of the schema, from worst to best. */
enum Likeness {
  NONE,
  /** They share a word, or a synonym. */
  PARTIAL,
  /** The same but for an abbreviation or a prefix such as {@code tbl_}. */
  CLOSE,
  /** The same but for case, spacing and plurals. */
  SAME;

  private static final Set<String> AFFIXES =
      Set.of("dim", "fct", "fact", "tbl", "table", "mstr", "master", "lst", "list");
  private static final String VOWELS = "aeiou";

  static Likeness of(String noun, String name) {
    if (noun.contains("*")) {
      return new NamePattern(Words.fold(noun)).matches(Words.fold(name)) ? SAME : NONE;
    }
    List<String> said = Words.singulars(noun);
    List<String> named = Words.singulars(name);
    if (said.isEmpty() || named.isEmpty()) {
      return NONE;
    }
    if (String.join("", said).equals(String.join("", named))) {
      return SAME;
    }
    int last = named.size() - 1;
    boolean prefixed = named.get(0).length() <= 2 || AFFIXES.contains(named.get(0));
    if (abbreviates(named, said)
        || (prefixed && abbreviates(named.subList(1, last + 1), said))
        || (AFFIXES.contains(named.get(last)) && abbreviates(named.subList(0, last), said))) {
      return CLOSE;
    }
    return said.stream().anyMatch(word -> named.stream().anyMatch(part -> related(word, part)))
        ? PARTIAL
        : NONE;
  }

  boolean atLeast(Likeness other) {
    return compareTo(other) >= 0;
  }

  private static boolean abbreviates(List<String> parts, List<String> words) {
    if (parts.size() != words.size()) {
      return false;
    }
    for (int i = 0; i < parts.size(); i++) {
      if (!parts.get(i).equals(words.get(i)) && !abbreviates(parts.get(i), words.get(i))) {
        return false;
      }
    }
    return true;
  }

  /** A word without its vowels, or a listed short form. "Car" is no short form of "card". */
  private static boolean abbreviates(String part, String word) {
    if (part.length() < 3 || part.length() >= word.length() || part.charAt(0) != word.charAt(0)) {
      return false;
    }
    int at = 0;
    for (int i = 0; i < word.length() && at < part.length(); i++) {
      at += word.charAt(i) == part.charAt(at) ? 1 : 0;
    }
    boolean consonants = part.chars().skip(1).noneMatch(c -> VOWELS.indexOf(c) >= 0);
    return at == part.length()
        && (consonants || Synonyms.of(Stems.of(word)).contains(Stems.of(part)));
  }

  private static boolean related(String word, String part) {
    if (word.length() < 3 || part.length() < 3) {
      return false;
    }
    return word.startsWith(part)
        || part.startsWith(word)
        || abbreviates(part, word)
        || Stems.of(word).equals(Stems.of(part))
        || Synonyms.of(Stems.of(word)).contains(Stems.of(part));
  }
}
