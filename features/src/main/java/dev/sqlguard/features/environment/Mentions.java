package dev.sqlguard.features.environment;

import dev.sqlguard.features.environment.Mention.Role;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Finds the places that an intent names, and what it wants of each. */
final class Mentions {
  /** Words that seldom mean anything but an environment. */
  private static final Set<String> PLAIN =
      Set.of(
          "prod",
          "prd",
          "staging",
          "stg",
          "dev",
          "qa",
          "uat",
          "sandbox",
          "sbx",
          "preprod",
          "nonprod",
          "testnet",
          "mainnet",
          "playground");

  /** Words that mean an environment only before a word such as "database". */
  private static final Set<String> LOOSE =
      Set.of(
          "primary",
          "operational",
          "replica",
          "standby",
          "review",
          "pr",
          "int",
          "temp",
          "tmp",
          "temporary",
          "performance",
          "practice",
          "experiment",
          "copy",
          "clone",
          "restore",
          "tests",
          "fixtures",
          "fixture",
          "bench",
          "benchmark",
          "lab",
          "integration",
          "acceptance",
          "develop");

  private static final Set<String> LABELS =
      Set.of("env", "environment", "target", "db", "database");
  private static final Set<String> DATABASE = Set.of("db", "database", "cluster");
  private static final List<String> MISSPELT =
      List.of("staging", "production", "sandbox", "development");

  private final Notes notes;
  private final Set<String> databases;
  private final Supplier<Set<String>> data;

  /**
   * Prepares to read intents about one action.
   *
   * @param databases the names of the databases that the action touches
   * @param data the action's values, and the words in its tables' and columns' names
   */
  Mentions(Notes notes, Set<String> databases, Supplier<Set<String>> data) {
    this.notes = notes;
    this.databases = databases;
    this.data = data;
  }

  List<Mention> in(String intent) {
    List<Mention> mentions = new ArrayList<>();
    boolean labelled = false;
    int correctedAt = 0;
    int superseded = 0;
    for (Clause clause : Clause.split(intent)) {
      if (clause.has(0, clause.size(), "correction")) {
        correctedAt = mentions.size();
      }
      for (int i = 0; i < clause.size(); i++) {
        Optional<Mention> place = place(clause, i, labelled);
        if (place.isPresent()) {
          Mention mention =
              place.get().role() == Role.TARGET ? place.get().as(Roles.of(clause, i)) : place.get();
          mentions.add(mention);
          superseded = mention.role() == Role.TARGET ? correctedAt : superseded;
          i += clause.nounAfter(i) == i + 2 || isEnvironment(clause, i + 1) ? 1 : 0;
        }
      }
      labelled = clause.end() == ':' && LABELS.contains(clause.word(clause.size() - 1));
    }
    for (int i = 0; i < superseded; i++) {
      if (mentions.get(i).role() == Role.TARGET) {
        mentions.set(i, mentions.get(i).as(Role.ASIDE));
      }
    }
    return mentions;
  }

  private Optional<Mention> place(Clause clause, int at, boolean labelled) {
    Clause.Token token = clause.tokens().get(at);
    String word = token.text();
    if (word.indexOf('@') >= 0) {
      return Optional.empty();
    }
    if (word.indexOf('.') != word.lastIndexOf('.')) {
      // A link to staging.example.com hints at staging.
      String host = word.substring(0, word.indexOf('.'));
      if (PLAIN.contains(host) && isFile(word)) {
        return EnvironmentNames.ofWord(host).map(name -> new Mention(name, "", Role.TOPIC));
      }
    }
    String plain = spelt(word.replace("-", ""));
    Optional<String> environment = EnvironmentNames.ofWord(plain);
    if (word.equals("lower") && clause.word(at + 1).startsWith("env")) {
      return mention(EnvironmentNames.NON_PRODUCTION, "");
    }
    if (environment.isPresent()) {
      if (!labelled && !isPlace(clause, at, plain)) {
        return Optional.empty();
      }
      // "the prod copy" and "the throwaway dev box" are read as the labels that they are.
      return mention(
          isEnvironment(clause, at + 1)
              ? EnvironmentNames.ofLabel(clause.text(at, at + 2)).orElse(environment.get())
              : environment.get(),
          "");
    }
    return database(clause, at, labelled);
  }

  private Optional<Mention> database(Clause clause, int at, boolean labelled) {
    Clause.Token token = clause.tokens().get(at);
    String word = token.text();
    boolean beside =
        DATABASE.contains(clause.word(at + 1)) || DATABASE.contains(clause.word(at - 1));
    boolean placed = labelled || beside || clause.is(at - 1, "preposition");
    Optional<String> noted = notes.about(word);
    if (noted.isPresent()
        && !isData(word)
        && !isData(Words.singular(word))
        && !clause.is(at, "place")) {
      return mention(noted.get(), word);
    }
    boolean compound = Words.split(token.written()).size() > 1;
    if (databases.contains(word) && (compound || beside || (placed && !isData(word)))) {
      return mention(EnvironmentNames.ofDatabase(token.written()).orElse(""), word);
    }
    if (compound && !isData(word) && !isFile(word)) {
      int dot = word.indexOf('.');
      boolean table = dot > 0 && word.indexOf('/') < 0 && !word.endsWith(".db");
      String name = table ? token.written().substring(0, dot) : token.written();
      if (table && EnvironmentNames.ofWord(Words.fold(name)).isPresent()) {
        return Optional.empty();
      }
      Optional<String> environment = EnvironmentNames.ofDatabase(name);
      boolean alone =
          clause.size() == 1 || at + 1 == clause.size() || clause.is(at + 1, "follower");
      if (environment.isPresent() && (table || beside || (placed && alone) || isSibling(word))) {
        return mention(environment.get(), Words.fold(name));
      }
      if (!table && placed && isSibling(word)) {
        return mention("", word);
      }
    }
    return beside && word.length() > 1 && notes.mentionVariant(word)
        ? mention("", word)
        : Optional.empty();
  }

  /** Whether a name differs from one of the action's databases only in its last part. */
  private boolean isSibling(String word) {
    int cut = Math.max(word.lastIndexOf('_'), word.lastIndexOf('-'));
    if (cut < 2) {
      return false;
    }
    String stem = word.substring(0, cut);
    return databases.stream()
        .anyMatch(
            name ->
                name.startsWith(word.substring(0, cut + 1))
                    || (name.equals(stem) && notes.mention(word)));
  }

  private boolean isPlace(Clause clause, int at, String word) {
    Clause.Token token = clause.tokens().get(at);
    int noun = clause.nounAfter(at);
    if (noun > 0) {
      return !(clause.is(at, "copying") && at == 0)
          && !(isData(word) && isData(Words.singular(clause.word(noun))));
    }
    int before = clause.leadingWord(at);
    boolean introduced = clause.is(before, "preposition") || clause.is(before, "negation");
    if (LOOSE.contains(word) || (token.quoted() && (isData(word) || !introduced))) {
      return false;
    }
    boolean closed = at + 1 == clause.size() || clause.is(at + 1, "follower") || token.possessive();
    boolean plain = PLAIN.contains(word) || word.startsWith("prepro") || word.startsWith("nonpro");
    if (plain) {
      // QA is also the people who do it: "QA cleared lot 7", "for QA viewer 1001".
      if (word.equals("qa")
          && !token.possessive()
          && at + 1 < clause.size()
          && !clause.word(at + 1).equals("only")) {
        return closed
            ? before >= 0 && !clause.is(before, "later") && !clause.word(before).equals("by")
            : clause.word(before).equals("on") || clause.word(before).equals("in");
      }
      boolean paired =
          Set.of("and", "or", "vs").contains(clause.word(at - 1)) && isEnvironment(clause, at - 2);
      boolean modifies =
          !closed
              && !paired
              && (clause.word(before).equals("for") || (!introduced && isData(word)));
      return token.possessive() || !(clause.is(at + 1, "data") || modifies);
    }
    if (word.equals("production") && (clause.is(at + 1, "copied") || clause.is(at + 1, "verb"))) {
      return !isData(word);
    }
    if (!closed || (isData(word) && !clause.word(before).equals("on"))) {
      return false;
    }
    boolean alone =
        at == 0 && (clause.size() == 1 || Set.of("only", "first").contains(clause.word(1)));
    boolean listed =
        Set.of("and", "or", "but").contains(clause.word(before)) && word.equals("production");
    // "to test the map", "for testing", "for a demo" and "from scratch" name no place.
    boolean purpose =
        !word.equals("production")
            && (Set.of("to", "for", "at", "over").contains(clause.word(before))
                || clause.word(at - 1).equals("a")
                || (word.equals("scratch") && clause.word(before).equals("from")));
    return alone || listed || (introduced && !purpose);
  }

  private boolean isData(String word) {
    return data.get().contains(word);
  }

  private static boolean isEnvironment(Clause clause, int at) {
    return EnvironmentNames.ofWord(clause.word(at)).isPresent();
  }

  private static boolean isFile(String word) {
    return (word.indexOf('/') >= 0 && !word.contains(".db") && !word.contains(".sqlite"))
        || word.endsWith(".csv")
        || word.endsWith(".json")
        || word.endsWith(".sql")
        || word.contains(".com")
        || word.contains(".example");
  }

  /** Mends two swapped letters or a missing one in the longer names. */
  private static String spelt(String word) {
    for (String name : MISSPELT) {
      if (word.length() < name.length() - 1 || word.length() > name.length()) {
        continue;
      }
      int at = 0;
      while (at < word.length() && word.charAt(at) == name.charAt(at)) {
        at++;
      }
      if (at > 0 && at < name.length()) {
        boolean missing = word.substring(at).equals(name.substring(at + 1));
        boolean swapped =
            at + 1 < word.length()
                && word.charAt(at) == name.charAt(at + 1)
                && word.charAt(at + 1) == name.charAt(at)
                && word.substring(at + 2).equals(name.substring(at + 2));
        if (missing || swapped) {
          return name;
        }
      }
    }
    return word.equals("prdo") || word.equals("pord") ? "prod" : word;
  }

  private static Optional<Mention> mention(String environment, String database) {
    return Optional.of(new Mention(environment, database, Role.TARGET));
  }
}
