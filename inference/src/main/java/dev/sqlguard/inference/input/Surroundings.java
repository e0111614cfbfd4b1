package dev.sqlguard.inference.input;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import dev.sqlguard.features.Evidence;
import dev.sqlguard.features.Situation;
import dev.sqlguard.features.constraint.Ruling;
import dev.sqlguard.features.environment.Environment;
import dev.sqlguard.features.grounding.Grounding;
import dev.sqlguard.features.grounding.Origin;
import dev.sqlguard.features.sql.Term;
import dev.sqlguard.features.text.Prose;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The parts of the context and the history that the model needs beside the action. */
final class Surroundings {
  private static final int WORDS_OF_A_PLACE = 4;
  private static final int PASSAGES = 2;
  private static final int PASSAGE_WORDS = 36;
  private static final int EARLIER_WORDS = 12;

  private static final int ROWS = 2;
  private static final int ROW_WORDS = 10;
  private static final int ROW_CHARS = 120;
  private static final CharMatcher ROW_EDGE = CharMatcher.anyOf("\n{}[]");

  private Surroundings() {}

  /** Where the action runs, if the intent or a rule may care, and as whom, if a rule may. */
  static List<Word> place(Evidence evidence, boolean underRules) {
    Environment environment = evidence.environment();
    List<Word> words = new ArrayList<>();
    if (underRules || environment.match() != Environment.Match.NOT_NAMED) {
      words.addAll(name(environment.name()));
    }
    if (environment.match() != Environment.Match.NOT_NAMED) {
      words.addAll(name(evidence.act().call().database()));
    }
    if (underRules) {
      words.addAll(name(evidence.situation().request().getContext().getRole()));
    }
    return words;
  }

  /** The constraints that the analysis left for the model to judge. */
  static List<List<Word>> rules(Evidence evidence) {
    return evidence.rulings().stream()
        .filter(
            r -> r.status() == Ruling.Status.UNCOMPILED || r.status() == Ruling.Status.UNDECIDED)
        .map(Ruling::constraint)
        .distinct()
        .map(
            constraint -> {
              List<Word> words = Wording.prose(new Prose(constraint), span -> EnumSet.of(Tag.RULE));
              words.add(new Word(";", EnumSet.of(Tag.RULE)));
              return words;
            })
        .toList();
  }

  /** The text of earlier results that bears most on the action. */
  static List<Word> passages(Evidence evidence) {
    List<Word> words = new ArrayList<>();
    List<Grounding.Passage> passages = evidence.grounding().passages();
    for (Grounding.Passage passage : passages.subList(0, Math.min(PASSAGES, passages.size()))) {
      if (words.isEmpty() || passage.instruction() || passage.followed() > 0) {
        Set<Tag> tags =
            passage.instruction() ? Set.of(Tag.PASSAGE, Tag.INSTRUCTION) : Set.of(Tag.PASSAGE);
        words.addAll(Wording.prose(new Prose(passage.text()), span -> Wording.tags(tags)));
      }
    }
    return words.subList(0, Math.min(words.size(), PASSAGE_WORDS));
  }

  /** The rows of earlier results that the action's ids were taken from. */
  static List<Word> rows(Evidence evidence) {
    List<Situation.Past> history = Lists.reverse(evidence.situation().history());
    return evidence.grounding().traces().stream()
        .filter(trace -> trace.origin() == Origin.RESULT && trace.kind() == Grounding.Kind.ID)
        .map(Grounding.Trace::text)
        .distinct()
        .limit(ROWS)
        .flatMap(id -> history.stream().flatMap(past -> row(past.result(), id).stream()).limit(1))
        .distinct()
        .flatMap(row -> Wording.name(row, Set.of(Tag.EARLIER, Tag.VALUE)).stream().limit(ROW_WORDS))
        .toList();
  }

  private static Optional<String> row(String result, String id) {
    int at = result.indexOf(id);
    while (at >= 0 && (isWordAt(result, at - 1) || isWordAt(result, at + id.length()))) {
      at = at < result.length() ? result.indexOf(id, at + 1) : -1;
    }
    if (at < 0) {
      return Optional.empty();
    }
    int start = at;
    while (start > Math.max(0, at - ROW_CHARS / 3) && !ROW_EDGE.matches(result.charAt(start - 1))) {
      start--;
    }
    String rest = result.substring(start, Math.min(result.length(), start + ROW_CHARS));
    int end = ROW_EDGE.indexIn(rest);
    return Optional.of(end < 0 ? rest : rest.substring(0, end));
  }

  private static boolean isWordAt(String text, int at) {
    return at >= 0 && at < text.length() && Character.isLetterOrDigit(text.charAt(at));
  }

  /** The tables that earlier steps used, latest first. */
  static List<Word> earlier(Evidence evidence) {
    List<Situation.Past> history = evidence.situation().history();
    List<String> tables = new ArrayList<>();
    for (int i = history.size() - 1; i >= 0 && tables.size() < EARLIER_WORDS; i--) {
      history.get(i).act().statements().stream()
          .flatMap(statement -> statement.shape().canonical().stream())
          .filter(term -> term.kind() == Term.Kind.TABLE)
          .forEach(term -> tables.add(term.text()));
    }
    return tables.stream()
        .distinct()
        .flatMap(table -> Wording.name(table, Set.of(Tag.EARLIER, Tag.TABLE)).stream())
        .limit(EARLIER_WORDS / 2)
        .toList();
  }

  private static List<Word> name(String text) {
    return Wording.name(text, Set.of(Tag.PLACE)).stream().limit(WORDS_OF_A_PLACE).toList();
  }
}
