package dev.sqlguard.features.grounding;

import dev.sqlguard.features.Act;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.sql.Literal;
import dev.sqlguard.features.sql.Statement;
import dev.sqlguard.features.sql.Term;
import dev.sqlguard.features.text.Words.Word;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tells whether the action compares a value the other way round from the intent. */
final class Comparisons {
  private static final int REACH = 12;
  private static final Set<String> BACK_IN_TIME =
      Set.of("-", "date_sub", "subdate", "timestamp_sub", "datetime_sub");
  private static final Set<String> CONDITION_STARTS =
      Set.of(
          "and", "or", "where", "when", "on", "having", "set", "select", "limit", "by", "not",
          "then");

  private final Source intent;
  private final boolean comparative;
  private final Map<Span, Sense> written = new HashMap<>();

  /** Which side of a value is meant. */
  enum Sense {
    SAME,
    OTHER,
    ABOVE,
    BELOW,
    UNKNOWN
  }

  Comparisons(Source intent, Act act) {
    this.intent = intent;
    comparative = Cues.COMPARATIVE.in(intent.words());
    for (Statement statement : act.statements()) {
      readOffsets(statement.shape().canonical());
    }
  }

  /** What the words before position {@code at} of the intent ask of the value there. */
  Sense asked(int at) {
    List<Word> words = intent.words();
    if (at >= words.size()) {
      return Sense.UNKNOWN;
    }
    int clause = at;
    while (clause > 0
        && at - clause < REACH
        && !Source.breaks(
            intent.text(), words.get(clause - 1).span(), words.get(clause).span(), ".;!?")) {
      clause--;
    }
    List<Word> before = words.subList(clause, at);
    boolean negated = Cues.NEGATION.in(before);
    List<Word> after = words.subList(at, Math.min(words.size(), at + 8));
    int start = words.get(at).span().start();
    String lead = intent.text().substring(Math.max(0, start - 3), start);
    boolean ago = after.stream().limit(3).anyMatch(word -> word.text().equals("ago"));
    // "Since 5 days ago" compares dates, while "more than 5 days ago" compares ages.
    if (lead.contains("<")
        || lead.contains(">")
        || (ago && !before.isEmpty() && !before.get(before.size() - 1).text().equals("than"))) {
      return Sense.UNKNOWN;
    }
    if (Cues.ABOVE.endsAt(before, before.size())) {
      return negated ? Sense.UNKNOWN : Sense.ABOVE;
    }
    if (Cues.BELOW.endsAt(before, before.size())) {
      return negated ? Sense.UNKNOWN : Sense.BELOW;
    }
    for (int end = before.size(); end > 0 && end >= before.size() - 2; end--) {
      if (Cues.EXCLUDED.endsAt(before, end)) {
        return Sense.OTHER;
      }
    }
    boolean open = comparative || Cues.OPEN_ENDED.in(after);
    return negated || open || Cues.NEGATION.in(after) ? Sense.UNKNOWN : Sense.SAME;
  }

  /** Whether {@code literal} goes against what was asked; {@code single} for one named id. */
  boolean opposes(Sense asked, Literal literal, boolean single) {
    Sense used = written.getOrDefault(literal.span(), sense(literal.operator()));
    return switch (asked) {
      case ABOVE -> used == Sense.BELOW;
      case BELOW -> used == Sense.ABOVE;
      case OTHER -> used == Sense.SAME;
      case SAME -> used == Sense.OTHER || (single && (used == Sense.ABOVE || used == Sense.BELOW));
      case UNKNOWN -> false;
    };
  }

  /** In {@code created < now() - 30} the age is above 30, though the sign says below. */
  private void readOffsets(List<Term> terms) {
    Sense sense = Sense.UNKNOWN;
    boolean back = false;
    int since = 0;
    for (Term term : terms) {
      String text = term.text();
      boolean symbol = term.kind() == Term.Kind.SYMBOL;
      if (symbol && (sense(text) == Sense.ABOVE || sense(text) == Sense.BELOW)) {
        sense = sense(text);
        back = false;
        since = 0;
      } else if (++since > REACH
          || (term.kind() == Term.Kind.KEYWORD && CONDITION_STARTS.contains(text))) {
        sense = Sense.UNKNOWN;
      } else if (term.kind() != Term.Kind.VALUE) {
        back |= BACK_IN_TIME.contains(text);
      } else if (sense != Sense.UNKNOWN && since > 1 && (back || text.startsWith("-"))) {
        written.put(
            term.span(),
            since == 2 && back ? Sense.UNKNOWN : sense == Sense.ABOVE ? Sense.BELOW : Sense.ABOVE);
      }
    }
  }

  private static Sense sense(String operator) {
    return switch (operator) {
      case "=", "in", "like" -> Sense.SAME;
      case "<>", "not in", "not like" -> Sense.OTHER;
      case ">", ">=" -> Sense.ABOVE;
      case "<", "<=" -> Sense.BELOW;
      default -> Sense.UNKNOWN;
    };
  }
}
