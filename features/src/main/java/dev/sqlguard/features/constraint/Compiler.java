package dev.sqlguard.features.constraint;

import dev.sqlguard.features.constraint.Token.TokenType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads a whole constraint, sentence by sentence. */
final class Compiler {
  private final String constraint;
  private final ClauseParser.Budget budget = new ClauseParser.Budget();
  private final Discourse discourse = new Discourse();
  private final List<Reading.Unknown> unknown = new ArrayList<>();
  private boolean qualified;
  private boolean unknownTopic;

  private Compiler(String constraint) {
    this.constraint = constraint;
  }

  static Reading compile(String constraint) {
    Compiler compiler = new Compiler(constraint);
    sentences(Tokenizer.split(constraint)).forEach(compiler::read);
    return compiler.reading();
  }

  private static List<Text> sentences(List<Token> tokens) {
    Text all = new Text(tokens);
    List<Text> sentences = new ArrayList<>();
    int start = 0;
    for (int at = 0; at <= all.size(); at++) {
      if (at < all.size() && (!all.is(at, TokenType.STOP) || continues(all, at + 1))) {
        continue;
      }
      boolean numbering =
          at == start + 1
              && (all.is(start, TokenType.NUMBER) || all.get(start).text().length() == 1);
      if (at > start && !numbering) {
        sentences.add(
            new Text(
                tokens.subList(start, at).stream()
                    .filter(t -> t.type() != TokenType.STOP)
                    .toList()));
      }
      start = at + 1;
    }
    sentences.removeIf(sentence -> sentence.size() == 0);
    return sentences;
  }

  /** "Nothing else." and "Except on dev." finish the sentence before them. */
  private static boolean continues(Text all, int at) {
    return all.hasCue(Cue.NOTHING_ELSE, at)
        || (all.hasCue(Cue.EXCEPT, at) && !all.is(at, "but") && !all.is(at, "outside"))
        || all.is(at, ")");
  }

  private void read(Text sentence) {
    SentenceParser parser = new SentenceParser(sentence, budget);
    Optional<List<Clause>> clauses = parser.parse(discourse.isEmpty());
    if (clauses.isPresent() && discourse.add(clauses.get())) {
      return;
    }
    int stuck = clauses.isPresent() ? sentence.size() : parser.furthest();
    unknown.add(new Reading.Unknown(source(sentence, 0), source(sentence, stuck)));
    // An opening remark or a further prohibition takes nothing away from the other sentences.
    boolean prohibition =
        sentence.hasCue(Cue.NOT, sentence.is(0, "do") ? 1 : 0) && !sentence.is(0, "not");
    unknownTopic |= discourse.isEmpty();
    qualified |= SentenceParser.hedges(sentence) || !(discourse.isEmpty() || prohibition);
  }

  private String source(Text sentence, int from) {
    return from >= sentence.size()
        ? ""
        : constraint.substring(
            sentence.get(from).span().start(), sentence.get(sentence.size() - 1).span().end());
  }

  private Reading reading() {
    List<Rule> rules = new ArrayList<>();
    List<Rule> possible = new ArrayList<>();
    discourse.settle(qualified ? possible : rules, possible);
    if (unknownTopic) {
      // "Ledger is our audit trail. No deletes.": a rule that names nothing may be about the
      // remark.
      rules.stream().filter(rule -> rule.activity().targets().isEmpty()).forEach(possible::add);
      rules.removeAll(
          possible.stream().filter(rule -> rule.activity().targets().isEmpty()).toList());
    }
    if (rules.isEmpty()
        && possible.isEmpty()
        && unknown.isEmpty()
        && !discourse.permitsPlainly()
        && !constraint.isBlank()) {
      unknown.add(new Reading.Unknown(constraint.strip(), ""));
    }
    return new Reading(
        constraint,
        rules.stream().distinct().toList(),
        possible.stream().distinct().filter(r -> !rules.contains(r)).toList(),
        unknown);
  }
}
