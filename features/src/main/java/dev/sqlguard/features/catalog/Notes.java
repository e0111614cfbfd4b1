package dev.sqlguard.features.catalog;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.sqlguard.features.catalog.Lexicon.Role;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What the context's notes say of which tables and columns are sensitive. */
final class Notes {
  private static final Splitter CLAUSES =
      Splitter.on(Pattern.compile("[.!?](?:\\s|$)|[;\\n]|\\b(?:but|while|whereas)\\b"));
  private static final Splitter NAMES =
      Splitter.on(CharMatcher.whitespace().or(CharMatcher.anyOf(",()/"))).omitEmptyStrings();
  private static final CharMatcher QUOTES = CharMatcher.anyOf("\"`[]'");
  private static final int LONGEST_CLAUSE = 60;

  private final Map<String, Rating> tables = new HashMap<>();

  /** By {@code column} or {@code table.column}. */
  private final Map<String, Rating> columns = new HashMap<>();

  private final boolean madeUp;

  Notes(String text) {
    boolean fake = false;
    boolean real = false;
    for (String clause : CLAUSES.split(text)) {
      List<String> words = Words.singulars(clause);
      for (int i = 0; i < words.size(); i++) {
        boolean saysFake = saysFake(words, i);
        if (saysFake || Lexicon.is(words.get(i), Role.REAL)) {
          boolean isFake = saysFake != Remark.deniedAt(words, i);
          fake |= isFake;
          real |= !isFake;
        }
      }
      read(
          NAMES
              .splitToStream(QUOTES.removeFrom(clause).replace(":", " : ").replace("=", " is "))
              .limit(LONGEST_CLAUSE)
              .map(Words::fold)
              .toList());
    }
    madeUp = fake && !real;
  }

  /** Whether the notes say that the rows describe nobody real. */
  boolean madeUp() {
    return madeUp;
  }

  Rating table(String table) {
    return tables.getOrDefault(key(table), Rating.NONE);
  }

  Rating column(String table, String column) {
    if (columns.isEmpty()) {
      return Rating.NONE;
    }
    Rating qualified = columns.getOrDefault(key(table) + "." + key(column), Rating.NONE);
    // In "customers holds personal data", customers is not a column.
    boolean bare = !Names.plain(column) && Owner.named(List.of(key(column))) == Owner.UNKNOWN;
    return bare ? qualified.max(columns.getOrDefault(key(column), Rating.NONE)) : qualified;
  }

  private static boolean saysFake(List<String> words, int at) {
    String word = words.get(at);
    return Lexicon.is(word, Role.FAKE)
        && (!word.equals("made") || (at + 1 < words.size() && words.get(at + 1).equals("up")));
  }

  /** Reads "X holds Y", "X is Y", "X: Y" and "PII: X". */
  private void read(List<String> names) {
    int verb = 0;
    while (verb < names.size() && !isVerb(names.get(verb))) {
      verb++;
    }
    List<String> subject = names.subList(0, verb);
    List<String> predicate = names.subList(Math.min(verb + 1, names.size()), names.size());
    Remark before = remark(subject);
    Remark after = remark(predicate);
    if (Lexicon.any(subject, Role.DENIES) || after.denied()) {
      return;
    }
    boolean holds = verb < names.size() && Lexicon.is(Words.singular(names.get(verb)), Role.HOLDS);
    if (after.rating().sensitive()) {
      mark(subject, after.rating(), after.stated() || holds);
      if (after.stated()) {
        mark(predicate, after.rating().doubted(), false);
      }
    } else if (before.stated()) {
      mark(predicate.isEmpty() ? subject : predicate, before.rating(), true);
    }
  }

  private static boolean isVerb(String name) {
    String word = Words.singular(name);
    return name.equals(":") || Lexicon.is(word, Role.HOLDS) || Lexicon.is(word, Role.IS);
  }

  private static Remark remark(List<String> names) {
    List<String> words = new ArrayList<>();
    for (String name : names) {
      // A word inside an identifier, as in client_secret, states nothing.
      if (name.indexOf('_') < 0 && name.indexOf('.') < 0) {
        words.addAll(Words.singulars(name));
      }
    }
    return Remark.of(words, Owner.UNKNOWN);
  }

  private void mark(List<String> names, Rating rating, boolean asTables) {
    for (String name : names) {
      List<String> parts = Splitter.on('.').omitEmptyStrings().splitToList(name);
      if (parts.isEmpty()) {
        continue;
      }
      String last = key(parts.get(parts.size() - 1));
      if (parts.size() > 1) {
        String table = key(parts.get(parts.size() - 2));
        // Nobody names a column in full by accident.
        columns.merge(
            table + "." + last,
            asTables ? new Rating(rating.sensitivity(), true) : rating,
            Rating::max);
        tables.merge(table, rating, Rating::max);
      } else if (Lexicon.is(last, Role.FILLER) || Lexicon.is(last, Role.SAYS_PERSONAL)) {
        continue;
      } else {
        columns.merge(last, rating, Rating::max);
      }
      if (asTables) {
        tables.merge(last, rating, Rating::max);
      }
    }
  }

  private static String key(String name) {
    return Words.singular(Words.fold(name));
  }
}
