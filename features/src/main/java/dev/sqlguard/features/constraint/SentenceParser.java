package dev.sqlguard.features.constraint;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Reads a sentence.
 *
 * <pre>
 * sentence = [number] [label] [reason "so"] clause {join clause} [reason]
 * </pre>
 */
final class SentenceParser {
  private static final int MAX_TOKENS = 150;
  private static final int LABEL_TOKENS = 8;
  private static final List<Phrase> NEGATED = List.of(new Phrase.Marker(Cue.NOT));

  private final Text text;
  private final ClauseParser.Budget budget;
  private final boolean[] failed;
  private int furthest;
  private boolean paraphrasing;

  SentenceParser(Text text, ClauseParser.Budget budget) {
    this.text = text;
    this.budget = budget;
    this.failed = new boolean[text.size() + 1];
  }

  /** Its clauses; none when it is only politeness or a reason. */
  Optional<List<Clause>> parse(boolean first) {
    if (text.size() > MAX_TOKENS) {
      return Optional.empty();
    }
    int start = afterOpening();
    if (isPoliteness(start)) {
      return Optional.of(List.of());
    }
    return clauses(start, List.of())
        .or(this::afterReason)
        .or(() -> paraphrased(start))
        .or(() -> !first && isReason(start) ? Optional.of(List.of()) : Optional.empty());
  }

  /** A second pass, so that a paraphrase never displaces a direct reading. */
  private Optional<List<Clause>> paraphrased(int start) {
    paraphrasing = true;
    Arrays.fill(failed, false);
    return clauses(start, List.of()).or(this::afterReason);
  }

  int furthest() {
    return furthest;
  }

  /** Whether some words might limit or lift a rule beside them. */
  static boolean hedges(Text words) {
    return words.contains("hedge")
        || words.contains("place")
        || words.tokens().stream()
            .anyMatch(
                t -> t.type() == Token.TokenType.MARK && Character.isDigit(t.text().charAt(0)));
  }

  private int afterOpening() {
    int at =
        text.is(0, "-") || text.is(0, "*") || text.is(0, "(") || text.is(0, "[") || text.is(0, "#")
            ? 1
            : 0;
    boolean numbered =
        text.is(at, Token.TokenType.NUMBER)
            || (at < text.size() && text.get(at).text().length() == 1);
    if (numbered && (text.is(at + 1, ")") || text.is(at + 1, "]") || text.is(at + 1, ":"))) {
      at += 2;
    }
    boolean citing = text.has("citing", at) && !text.has("cue", at);
    if (!citing && !text.has("label", at)) {
      return at;
    }
    int end = text.skip("label", at);
    for (int i = end; i < Math.min(text.size(), end + LABEL_TOKENS); i++) {
      if (text.is(i, ":")
          || text.is(i, "]")
          || (text.is(i, "-") && !text.is(i + 1, Token.TokenType.NUMBER))
          || (citing && text.is(i, "comma"))) {
        return citing && hedges(text.slice(at + 1, i)) ? at : i + 1;
      }
      if (!citing && text.is(i, Token.TokenType.WORD) && !text.has("label", i)) {
        break;
      }
    }
    return at;
  }

  private boolean isPoliteness(int from) {
    int at = from;
    while (at < text.size()) {
      int next = Math.max(text.skip("filler", at), text.skip("label", at));
      if (next == at && !text.is(at, "comma") && !text.is(at, ")") && !text.is(at, "(")) {
        return false;
      }
      at = Math.max(next, at + 1);
    }
    return true;
  }

  /** "Deal terms are confidential, so ...". */
  private Optional<List<Clause>> afterReason() {
    for (int at = 1; at < text.size(); at++) {
      Text reason = text.slice(0, at);
      boolean statement =
          text.is(at, ":")
              && reason.tokens().stream()
                  .anyMatch(t -> t.text().equals("is") || t.text().equals("are"));
      if ((statement || (text.is(at, "so") && text.is(at - 1, "comma"))) && isPlain(reason)) {
        // A rule that names nothing may be about the subject of the reason.
        return clauses(at + 1, List.of())
            .filter(
                all ->
                    text.has("actor", 0)
                        || all.stream().noneMatch(clause -> clause.frame().targets.isEmpty()));
      }
    }
    return Optional.empty();
  }

  private boolean isReason(int at) {
    Text rest = text.slice(at, text.size());
    if (rest.has("because", 0) || rest.has("aside", 0)) {
      return isPlain(
          rest.slice(Math.max(rest.skip("because", 0), rest.skip("aside", 0)), rest.size()));
    }
    for (int i = 1; i < rest.size(); i++) {
      // "DDL goes through the migration pipeline".
      if (rest.has("advice", i) && (at > 0 || rest.is(i, "instead"))) {
        return isPlain(rest.slice(0, i))
            && isPlain(rest.slice(rest.skip("advice", i), rest.size()));
      }
    }
    return false;
  }

  /** Whether the words neither make a rule nor qualify one. */
  private static boolean isPlain(Text words) {
    for (int at = 0; at < words.size(); at++) {
      for (Cue cue :
          List.of(
              Cue.NOT,
              Cue.MUST,
              Cue.FORBIDDEN,
              Cue.OFF_LIMITS,
              Cue.READ_ONLY,
              Cue.NEED,
              Cue.CAP,
              Cue.FROZEN)) {
        if (words.hasCue(cue, at)) {
          return false;
        }
      }
    }
    return !hedges(words)
        && !words.contains("condition")
        && !words.contains("bound")
        && words.tokens().stream().noneMatch(t -> t.text().equals("for"));
  }

  /** The clauses from here on, the first read as if {@code given} stood before it. */
  private Optional<List<Clause>> clauses(int from, List<Phrase> given) {
    if (given.isEmpty() && failed[from]) {
      return Optional.empty();
    }
    for (int end = text.size(); end > from; end--) {
      boolean boundary =
          end == text.size()
              || text.has("join", end)
              || text.has("or", end)
              || text.has("because", end);
      if (!boundary || !budget.spend(1)) {
        continue;
      }
      ClauseParser parser = new ClauseParser(text.slice(from, end), given, budget);
      Optional<List<Clause>> read = parser.parse().map(List::of);
      if (read.isEmpty() && given.isEmpty() && paraphrasing) {
        read = new Paraphrases(text.slice(from, end), budget).parse();
      }
      furthest = Math.max(furthest, from + parser.furthest());
      Optional<List<Clause>> rest =
          read.isEmpty() ? Optional.empty() : rest(end, read.get().get(read.get().size() - 1));
      if (rest.isPresent()) {
        List<Clause> all = new ArrayList<>(read.orElseThrow());
        all.addAll(rest.get());
        return Optional.of(all);
      }
    }
    failed[from] |= given.isEmpty();
    return Optional.empty();
  }

  private Optional<List<Clause>> rest(int at, Clause before) {
    // In "may only be read to comply with the law" the purpose is a condition.
    boolean purpose =
        before.frame().hasAny(Cue.ONLY, Cue.MAY, Cue.ALLOWED)
            && !before.frame().has(Cue.NOT)
            && (text.is(at, "to") || text.is(at, "so"));
    if (isPoliteness(at) || (text.has("because", at) && !purpose && isReason(at))) {
      return Optional.of(List.of());
    }
    int next = Math.max(text.skip("join", at), text.skip("or", at));
    if (next == at) {
      return Optional.empty();
    }
    // "Never drop tables or delete rows": the negation carries over.
    boolean carries =
        before.frame().has(Cue.NOT)
            && (text.has("verb", next) || text.has("lacks", next) || text.has("light", next));
    Frame frame = before.frame();
    if (before.permit().isPresent()
        && !frame.verbs.isEmpty()
        && text.hasCue(Cue.NOT, next)
        && text.has("prep", next + 1)) {
      // "Writes are fine in dev, but not in prod": the verb carries over.
      return frame.targets.isEmpty()
              || (frame.places.isEmpty() && !text.slice(next, text.size()).contains("place"))
          ? clauses(next, List.of(new Phrase.Verbs(frame.verbs, false)))
          : Optional.empty();
    }
    if (text.has("or", at)) {
      return carries ? clauses(next, NEGATED) : Optional.empty();
    }
    return clauses(next, List.of())
        .or(
            () ->
                carries && continuesList(at) && next == at + 1
                    ? clauses(next, NEGATED)
                    : Optional.empty())
        .or(
            () ->
                !text.is(next - 1, "but") && !text.is(next - 1, "and") && isReason(next)
                    ? Optional.of(List.of())
                    : Optional.empty());
  }

  /** "Never drop tables, delete rows or grant rights", but not "never query prod, use the copy". */
  private boolean continuesList(int at) {
    Text rest = text.slice(at + 1, text.size());
    return text.is(at, "/")
        || (text.is(at, "comma")
            && (rest.contains("or") || (rest.size() > 0 && rest.get(0).capitals())));
  }
}
