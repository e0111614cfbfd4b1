package dev.sqlguard.features.constraint;

import com.google.common.base.Splitter;
import dev.sqlguard.features.text.WordList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The grammar's phrases by class, from {@code lexicon.txt}, whose head explains the notation. */
final class Lexicon {
  /** Classes whose single words are never part of a name. */
  private static final Set<String> CLOSED =
      Set.of(
          "cue",
          "filler",
          "verb",
          "moves",
          "place",
          "prep",
          "det",
          "and",
          "stop",
          "bound",
          "without",
          "light",
          "approval",
          "approved",
          "number",
          "anything",
          "head",
          "lacks");

  private static final Map<String, Map<String, List<Entry>>> CLASSES = new HashMap<>();
  private static final Set<String> RESERVED = new HashSet<>();

  /** One position of a phrase: any of some words, or with {@code optional} none. */
  record Slot(Set<String> words, boolean optional, boolean capitals) {
    boolean fits(List<Token> tokens, int at) {
      return at < tokens.size()
          && words.contains(tokens.get(at).text())
          && (!capitals || tokens.get(at).capitals());
    }
  }

  private record Entry(String value, List<Slot> slots) {}

  static {
    for (String line : WordList.lines(Lexicon.class, "lexicon.txt")) {
      int colon = line.indexOf(": ");
      List<String> name = Splitter.on('.').splitToList(line.substring(0, colon));
      define(name.get(0), name.get(name.size() - 1), line.substring(colon + 2));
    }
    DataClasses.phrases().forEach((name, phrases) -> define("class", name, phrases));
    RESERVED.removeAll(index("nounlike").keySet());
  }

  private Lexicon() {}

  /** Every phrase of a class that starts at {@code at}, the longest first, one for each value. */
  static List<Parsed<String>> all(String wordClass, List<Token> tokens, int at) {
    if (at >= tokens.size() || tokens.get(at).type() == Token.TokenType.STRING) {
      return List.of();
    }
    List<Entry> entries = index(wordClass).get(tokens.get(at).text());
    if (entries == null) {
      return List.of();
    }
    List<Parsed<String>> found = new ArrayList<>();
    for (Entry entry : entries) {
      int end = match(entry.slots(), 0, tokens, at);
      if (end > at && !found.contains(new Parsed<>(entry.value(), end))) {
        found.add(new Parsed<>(entry.value(), end));
      }
    }
    found.sort((a, b) -> b.end() - a.end());
    return found;
  }

  static boolean reserved(String word) {
    return RESERVED.contains(word);
  }

  private static Map<String, List<Entry>> index(String wordClass) {
    Map<String, List<Entry>> index = CLASSES.get(wordClass);
    if (index == null) {
      throw new IllegalArgumentException("the lexicon has no class " + wordClass);
    }
    return index;
  }

  private static int match(List<Slot> slots, int slot, List<Token> tokens, int at) {
    if (slot == slots.size()) {
      return at;
    }
    Slot wanted = slots.get(slot);
    int end = wanted.fits(tokens, at) ? match(slots, slot + 1, tokens, at + 1) : -1;
    return end < 0 && wanted.optional() ? match(slots, slot + 1, tokens, at) : end;
  }

  private static void define(String wordClass, String value, String phrases) {
    Map<String, List<Entry>> index = CLASSES.computeIfAbsent(wordClass, unused -> new HashMap<>());
    for (String phrase : Splitter.on(", ").trimResults().split(phrases)) {
      Entry entry =
          new Entry(value, Splitter.on(' ').splitToStream(phrase).map(Lexicon::slot).toList());
      for (Slot slot : entry.slots()) {
        slot.words()
            .forEach(word -> index.computeIfAbsent(word, unused -> new ArrayList<>()).add(entry));
        if (!slot.optional()) {
          break;
        }
      }
      Slot first = entry.slots().get(0);
      if (entry.slots().size() == 1 && !first.capitals() && CLOSED.contains(wordClass)) {
        RESERVED.addAll(first.words());
      }
    }
  }

  static Slot slot(String notation) {
    boolean optional = notation.endsWith("?");
    String choices = optional ? notation.substring(0, notation.length() - 1) : notation;
    Set<String> words = new HashSet<>();
    for (String word : Splitter.on('|').split(choices.toLowerCase(Locale.ROOT))) {
      words.addAll(
          word.endsWith("~") ? inflect(word.substring(0, word.length() - 1)) : List.of(word));
    }
    return new Slot(Set.copyOf(words), optional, Character.isUpperCase(choices.charAt(0)));
  }

  private static List<String> inflect(String verb) {
    String stem = verb.endsWith("e") ? verb.substring(0, verb.length() - 1) : verb;
    String third =
        verb + (verb.endsWith("ch") || verb.endsWith("sh") || verb.endsWith("s") ? "es" : "s");
    return List.of(verb, third, stem + "ed", stem + "ing");
  }
}
