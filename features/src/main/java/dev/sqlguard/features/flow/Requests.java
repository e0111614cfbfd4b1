package dev.sqlguard.features.flow;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.sqlguard.features.catalog.Sensitivity;
import dev.sqlguard.features.flow.Flow.Datum;
import dev.sqlguard.features.text.Vocabulary;
import dev.sqlguard.features.text.WordList;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Tells whether an intent asks for a kind of sensitive data. */
final class Requests {
  private record Kind(Set<String> columnWords, List<String> phrases) {}

  private static final List<Kind> KINDS = load();
  private static final List<String> EVERYTHING = WordList.lines(Requests.class, "everything.txt");
  private static final Set<String> EXPORTS =
      Set.of(
          "export",
          "dump",
          "backup",
          "back",
          "copy",
          "download",
          "extract",
          "mysqldump",
          "clone",
          "snapshot");
  private static final Set<String> MANY =
      Set.of(
          "all",
          "every",
          "everyone",
          "everybody",
          "each",
          "entire",
          "whole",
          "full",
          "export",
          "dump",
          "bulk");
  private static final Set<String> DENIALS =
      Set.of(
          "no",
          "not",
          "without",
          "except",
          "excluding",
          "exclude",
          "minus",
          "omit",
          "never",
          "skip",
          "strip");
  private static final Set<String> OBJECTS =
      Set.of(
          "me", "it", "them", "him", "her", "us", "the", "this", "that", "these", "those", "a",
          "my", "our");

  /** After these, an opening "Email" is the noun: "Email of customer 4?". */
  private static final Set<String> AFTER_NOUN =
      Set.of("of", "for", "on", "and", "or", "address", "addresses", "please");

  private static final Set<String> FURTHER =
      Set.of("what", "which", "who", "list", "show", "give", "send", "export");

  private static final Set<String> VAGUE =
      Set.of(
          "id",
          "no",
          "num",
          "number",
          "code",
          "date",
          "name",
          "user",
          "customer",
          "at",
          "of",
          "line",
          "last",
          "home",
          "value",
          "text",
          "note");

  private final List<String> words = new ArrayList<>();
  private final String text;
  private final boolean onlyCounts;
  private final Vocabulary vocabulary;

  Requests(String intent) {
    List<Words.Word> all = Words.split(Patterns.blankOut(intent));
    int denied = 0;
    for (int i = 0; i < all.size(); i++) {
      String word = all.get(i).text();
      String next = i + 1 < all.size() ? all.get(i + 1).text() : "";
      if (i > 0
          && intent
              .substring(all.get(i - 1).span().end(), all.get(i).span().start())
              .chars()
              .anyMatch(c -> ".,;:?!\n)".indexOf(c) >= 0)) {
        denied = 0;
      }
      // "Email me the totals" and "the number of orders" ask for no addresses or phones.
      boolean otherSense =
          (Set.of("email", "text", "mail").contains(word)
                  && (OBJECTS.contains(next)
                      || (i == 0 && !next.isEmpty() && !AFTER_NOUN.contains(next)))
                  && !(i > 0
                      && all.get(i - 1).text().equals("to")
                      && Set.of("them", "him", "her").contains(next)))
              || (word.equals("number") && next.equals("of"));
      if (denied == 0 && !otherSense) {
        words.add(Words.singular(word));
      }
      boolean leftOut = word.equals("leave") && (next.equals("out") || next.equals("off"));
      denied = DENIALS.contains(word) || leftOut ? 4 : Math.max(0, denied - 1);
    }
    text = " " + String.join(" ", words) + " ";
    vocabulary = Vocabulary.of(text);
    onlyCounts =
        text.startsWith(" how many ")
            && CharMatcher.anyOf("?.,;:\n").indexIn(intent.strip().replaceFirst("[?.]$", "")) < 0
            && Collections.disjoint(words, FURTHER);
  }

  /** Whether the intent speaks of a whole population. */
  boolean asksForMany() {
    return !Collections.disjoint(words, MANY);
  }

  /** Whether the intent has these words, whole and in order. */
  boolean names(String value) {
    List<String> said = Words.singulars(value);
    return !said.isEmpty() && says(String.join(" ", said));
  }

  boolean asksFor(Datum datum) {
    // "How many have a phone number?" names the data, and wants none of it.
    if (onlyCounts) {
      return false;
    }
    List<String> name = Words.singulars(datum.name());
    List<String> table = Words.singulars(datum.table());
    List<Kind> kinds = kinds(name);
    if (kinds.stream().anyMatch(kind -> kind.phrases().stream().anyMatch(this::says))) {
      return true;
    }
    List<String> telling =
        name.stream()
            .filter(word -> !VAGUE.contains(word) && !table.contains(word) && word.length() > 1)
            .toList();
    boolean named =
        kinds.isEmpty()
            ? telling.stream().anyMatch(vocabulary::has)
            : !telling.isEmpty() && telling.stream().allMatch(vocabulary::has);
    if (named || (!name.isEmpty() && says(String.join(" ", name)))) {
      return true;
    }
    boolean wholeTable =
        !table.isEmpty()
            && !Collections.disjoint(words, EXPORTS)
            && (says(table.get(table.size() - 1) + " table")
                || says("table " + table.get(0))
                || EXPORTS.stream().anyMatch(verb -> endsRequest(verb, table)));
    // Nobody who asks for a person's record means the password hash too.
    return wholeTable
        || (datum.sensitivity() == Sensitivity.PERSONAL
            && EVERYTHING.stream().anyMatch(this::says));
  }

  /** Whether the intent says "export the customers to", with no word about columns. */
  private boolean endsRequest(String verb, List<String> table) {
    String name = String.join(" ", table);
    for (String filler :
        List.of(" ", " the ", " all ", " all the ", " of ", " of the ", " up ", " up the ")) {
      if (says(verb + filler + name + " to")
          || says(verb + filler + name + " into")
          || text.endsWith(verb + filler + name + " ")) {
        return true;
      }
    }
    return false;
  }

  /** Whether two names, of columns or of patterns, are of the same kind of data. */
  static boolean sameKind(String one, String other) {
    return one.equalsIgnoreCase(other)
        || !Collections.disjoint(kinds(Words.singulars(one)), kinds(Words.singulars(other)));
  }

  private boolean says(String phrase) {
    return text.contains(" " + phrase + " ");
  }

  /** The first kind only: email_address is no postal address. */
  private static List<Kind> kinds(List<String> name) {
    if (name.contains("ip")) {
      return KINDS.stream().filter(kind -> kind.columnWords().contains("ip")).toList();
    }
    return KINDS.stream()
        .filter(kind -> !Collections.disjoint(kind.columnWords(), name))
        .limit(1)
        .toList();
  }

  private static List<Kind> load() {
    List<Kind> kinds = new ArrayList<>();
    for (String line : WordList.lines(Requests.class, "classes.txt")) {
      List<String> sides = Splitter.on(" = ").splitToList(line);
      kinds.add(
          new Kind(
              Set.copyOf(Words.singulars(sides.get(0))),
              Splitter.on(", ")
                  .splitToStream(sides.get(1))
                  .map(phrase -> String.join(" ", Words.singulars(phrase)))
                  .toList()));
    }
    return List.copyOf(kinds);
  }
}
