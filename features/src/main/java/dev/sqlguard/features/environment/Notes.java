package dev.sqlguard.features.environment;

import dev.sqlguard.features.text.Words;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What the operator's notes say of this database, and of others by name. */
final class Notes {
  private static final Set<String> INTRODUCTIONS =
      Set.of("this", "it", "we", "you", "connected", "connection", "running", "runs", "points");
  private static final Set<String> LABELS = Set.of("env", "environment", "tier", "stage");
  private static final Set<String> LINKS = Set.of("is", "are", "points");
  private static final int DESCRIPTION_WORDS = 6;

  private final Map<String, String> described = new HashMap<>();
  private final Set<String> words = new HashSet<>();
  private final Set<String> endings = new HashSet<>();
  private Optional<String> own = Optional.empty();

  Notes(String notes) {
    List<Clause> clauses = Clause.split(notes);
    for (int i = 0; i < clauses.size(); i++) {
      Clause clause = clauses.get(i);
      for (Clause.Token token : clause.tokens()) {
        String word = token.text();
        words.add(word);
        int cut = Math.max(word.lastIndexOf('_'), word.lastIndexOf('-'));
        if (cut > 0) {
          endings.add(word.substring(cut + 1));
        }
      }
      Clause before = i > 0 ? clauses.get(i - 1) : null;
      if (before != null && "(:".indexOf(before.end()) >= 0 && clause.size() <= 3) {
        String subject = before.word(before.size() - 1);
        Optional<String> name = EnvironmentNames.ofLabel(clause.text(0, 3));
        if (LABELS.contains(subject)) {
          name.ifPresent(this::describeSelf);
        } else {
          name.ifPresent(found -> described.putIfAbsent(subject, found));
        }
      } else {
        readDefinitions(clause);
        if (before == null || before.end() != ',') {
          selfDescription(clause).ifPresent(this::describeSelf);
        }
      }
    }
  }

  /** The environment of the database that the notes are about. */
  Optional<String> own() {
    return own;
  }

  /** The environment of {@code database}, as in "kestrel is our staging cluster". */
  Optional<String> about(String database) {
    return Optional.ofNullable(described.get(Words.fold(database)));
  }

  boolean mention(String name) {
    return words.contains(Words.fold(name));
  }

  /** Whether the notes have a name such as {@code parking_archive} that ends in {@code word}. */
  boolean mentionVariant(String word) {
    return endings.contains(word);
  }

  private void describeSelf(String name) {
    if (own.isEmpty() || name.equals(EnvironmentNames.PRODUCTION)) {
      own = Optional.of(name);
    }
  }

  private void readDefinitions(Clause clause) {
    for (int i = 1; i < clause.size(); i++) {
      if (LINKS.contains(clause.word(i))) {
        String subject = clause.word(clause.is(i - 1, "place") && i > 1 ? i - 2 : i - 1);
        if (!clause.is(i - 1, "determiner") && EnvironmentNames.ofWord(subject).isEmpty()) {
          description(clause, i + 1).ifPresent(name -> described.putIfAbsent(subject, name));
        }
      }
    }
  }

  private static Optional<String> selfDescription(Clause clause) {
    if (INTRODUCTIONS.contains(clause.word(0))) {
      int start = 1;
      while (start < 4 && (clause.is(start, "place") || LINKS.contains(clause.word(start)))) {
        start++;
      }
      return description(clause, start);
    }
    // "A staging copy exists" and "use the dev database for trials" are about somewhere else.
    boolean sentence =
        clause.has(0, DESCRIPTION_WORDS, "verb")
            || clause.has(0, 1, "preposition")
            || (clause.is(0, "follower")
                && !clause.is(0, "determiner")
                && !clause.is(0, "negation"))
            || clause.tokens().stream().anyMatch(token -> token.text().startsWith("exist"));
    return sentence ? Optional.empty() : description(clause, 0);
  }

  /** Reads a noun phrase that ends in an environment or in a word such as "database". */
  private static Optional<String> description(Clause clause, int start) {
    int limit = Math.min(clause.size(), start + DESCRIPTION_WORDS);
    for (int i = start; i < limit; i++) {
      if (clause.word(i).contains("_") || (i > start + 1 && clause.is(i, "preposition"))) {
        return Optional.empty();
      }
      if (clause.is(i, "copying") && !clause.is(i, "place")) {
        return Optional.empty();
      }
      boolean last = i + 1 == clause.size() || clause.word(i + 1).equals("and");
      boolean bare = last && i - start < 3 && EnvironmentNames.ofLabel(clause.word(i)).isPresent();
      if (bare || clause.is(i, "place")) {
        return EnvironmentNames.ofLabel(clause.text(start, i + 1));
      }
    }
    return Optional.empty();
  }
}
