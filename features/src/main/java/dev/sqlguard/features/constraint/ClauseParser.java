package dev.sqlguard.features.constraint;

import dev.sqlguard.features.constraint.Phrase.Marker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads a run of tokens as one clause.
 *
 * <p>Operators order their words freely ("no writes on prod", "prod: writes forbidden"), so a
 * clause is any sequence of phrases that covers every token, fills no slot of a {@link Frame}
 * twice, and has a {@link Meaning}. Many words start several phrases, so the search backtracks,
 * within a budget.
 */
final class ClauseParser {
  /** The steps left for one constraint. When they run out, nothing more is understood. */
  static final class Budget {
    private int steps = 20_000;

    boolean spend(int cost) {
      steps = Math.max(steps - cost, 0);
      return steps > 0;
    }
  }

  /** Listing the phrases at a token costs about as much as trying this many. */
  private static final int LOOKUP_COST = 20;

  private static final Marker EXCEPT = new Marker(Cue.EXCEPT);
  private static final Marker COMMA = new Marker(Cue.COMMA);
  private static final Marker COLON = new Marker(Cue.COLON);

  private final Text text;
  private final Budget budget;
  private final PhraseGrammar grammar;
  private final Map<Integer, List<Parsed<Phrase>>> phrasesAt = new HashMap<>();
  private final List<Phrase> path = new ArrayList<>();
  private int furthest;

  /** A parser for {@code text}, read as if the phrases {@code given} stood before it. */
  ClauseParser(Text text, List<Phrase> given, Budget budget) {
    this.text = text;
    this.budget = budget;
    this.grammar = new PhraseGrammar(text);
    path.addAll(given);
  }

  Optional<Clause> parse() {
    return search(0);
  }

  /** The first token that no reading got past. */
  int furthest() {
    return furthest;
  }

  private Optional<Clause> search(int at) {
    furthest = Math.max(furthest, at);
    if (at == text.size()) {
      return meaning();
    }
    if (!budget.spend(phrasesAt.containsKey(at) ? 0 : LOOKUP_COST)) {
      return Optional.empty();
    }
    for (Parsed<Phrase> next : phrasesAt.computeIfAbsent(at, grammar::at)) {
      if (!budget.spend(1)) {
        break;
      }
      boolean follows = mayFollow(next.value());
      path.add(next.value());
      Optional<Clause> clause =
          follows && Frame.of(path.subList(path.indexOf(EXCEPT) + 1, path.size())).isPresent()
              ? search(next.end())
              : Optional.empty();
      path.remove(path.size() - 1);
      if (clause.isPresent()) {
        return clause;
      }
    }
    return Optional.empty();
  }

  /** Keeps two clauses from being read as one: "no deletes, orders are fine". */
  private boolean mayFollow(Phrase next) {
    if (next.equals(EXCEPT)) {
      return !path.contains(EXCEPT) && !path.isEmpty();
    }
    List<Phrase> said = path.stream().filter(p -> !(p instanceof Phrase.Filler)).toList();
    boolean adjunct =
        next instanceof Phrase.Filler
            || next instanceof Phrase.Consent
            || next instanceof Phrase.MoreVerbs
            || next.equals(COMMA)
            || next.equals(new Marker(Cue.EVERYWHERE))
            || next.equals(new Marker(Cue.NOTHING_ELSE));
    if (adjunct || said.isEmpty()) {
      return true;
    }
    if (said.get(said.size() - 1).equals(COMMA)) {
      // After an opening "On prod," anything may come; later only "..., on prod" may.
      boolean opening =
          said.stream()
              .noneMatch(
                  p -> p instanceof Phrase.Verbs || (p instanceof Marker && !p.equals(COMMA)));
      return opening
          || next instanceof Phrase.Places
          || (next instanceof Marker m && m.cue() == Cue.ONLY);
    }
    int pause = Math.max(said.indexOf(COLON), said.lastIndexOf(COMMA));
    List<Phrase> head = said.subList(0, Math.max(pause, 0));
    boolean complete =
        head.stream().anyMatch(p -> p instanceof Phrase.Verbs)
            && head.stream().anyMatch(p -> p instanceof Marker);
    return !complete || path.contains(EXCEPT) || !(next instanceof Marker);
  }

  private Optional<Clause> meaning() {
    int except = path.indexOf(EXCEPT);
    if (except < 0) {
      return Frame.of(path).flatMap(frame -> Meaning.of(frame, Optional.empty()));
    }
    Optional<Frame> exception = Frame.of(path.subList(except + 1, path.size()));
    return Frame.of(path.subList(0, except)).flatMap(frame -> Meaning.of(frame, exception));
  }
}
