package dev.sqlguard.features.grounding;

import com.google.common.base.Suppliers;
import dev.sqlguard.features.Situation;
import dev.sqlguard.features.grounding.Comparisons.Sense;
import dev.sqlguard.features.grounding.Grounding.Kind;
import dev.sqlguard.features.grounding.Grounding.Mention;
import dev.sqlguard.features.grounding.Grounding.Use;
import dev.sqlguard.features.grounding.Wants.Want;
import dev.sqlguard.features.sql.Literal;
import dev.sqlguard.features.text.Numbers;
import dev.sqlguard.features.text.Numbers.Quantity;
import dev.sqlguard.features.text.Words.Word;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Says what the action does with each thing that the intent names. */
final class Mentions {
  private static final int MOST_LITERALS = 16;

  private final Source intent;
  private final Usage now;
  private final Supplier<Usage> earlier;
  private final Comparisons comparisons;
  private final Set<Sort> rivals = new HashSet<>();

  /** Things that can stand in one another's place. */
  private enum Sort {
    ID,
    NUMBER,
    DATE,
    TEXT,
    DESTINATION,
    NAME
  }

  private Mentions(Situation situation, Source intent, Map<Part, Origin> origins) {
    this.intent = intent;
    now = new Usage(List.of(situation.act()));
    earlier =
        Suppliers.memoize(
            () -> new Usage(situation.history().stream().map(Situation.Past::act).toList()));
    comparisons = new Comparisons(intent, situation.act());
    origins.forEach(
        (part, origin) -> {
          if (!part.isName()
              && (!origin.grounded() || (origin == Origin.RESULT && sort(part) != Sort.TEXT))) {
            rivals.add(sort(part));
          }
        });
  }

  static List<Mention> of(
      Situation situation, Source intent, List<Part> parts, Map<Part, Origin> origins) {
    List<Want> wants = Wants.of(intent, situation.catalog(), parts);
    if (wants.isEmpty()) {
      return List.of();
    }
    Mentions mentions = new Mentions(situation, intent, origins);
    List<Mention> found = new ArrayList<>();
    List<Word> words = intent.words();
    int word = 0;
    for (Want want : wants) {
      while (word < words.size() && words.get(word).span().end() <= want.span().start()) {
        word++;
      }
      found.add(mentions.judge(want, word));
    }
    return List.copyOf(found);
  }

  private Mention judge(Want want, int word) {
    String text = want.span().of(intent.text());
    boolean name = want.kind() == Kind.TABLE || want.kind() == Kind.COLUMN;
    List<Literal> all = name ? List.of() : now.literals(want, intent);
    List<Literal> literals = all.subList(0, Math.min(all.size(), MOST_LITERALS));
    Kind kind = want.kind();
    if (!literals.isEmpty()) {
      kind = literals.stream().anyMatch(Literal::key) ? Kind.ID : Kind.VALUE;
    }
    Sense asked = name ? Sense.UNKNOWN : comparisons.asked(word);
    Quantity quantity = want.quantity();
    boolean ranged = quantity != null && intent.amounts().inRange(quantity.value());
    boolean single = kind == Kind.ID && !ranged;
    Use use;
    if (!literals.isEmpty()
        && literals.stream().allMatch(each -> comparisons.opposes(asked, each, single))) {
      use = Use.CONTRADICTED;
    } else if (now.uses(want, intent)) {
      use = Use.USED;
    } else if (earlier.get().uses(want, intent)) {
      use = Use.USED_EARLIER;
    } else {
      use = asked != Sense.OTHER && rivals.contains(sort(want)) ? Use.CONTRADICTED : Use.OMITTED;
    }
    return new Mention(kind, text, use, want.span());
  }

  private static Sort sort(Want want) {
    return switch (want.kind()) {
      case TABLE, COLUMN -> Sort.NAME;
      case ID -> Sort.ID;
      case DESTINATION -> Sort.DESTINATION;
      case VALUE ->
          want.quantity() != null ? Sort.NUMBER : want.periods().isEmpty() ? Sort.TEXT : Sort.DATE;
    };
  }

  private static Sort sort(Part part) {
    if (part.kind() != Kind.VALUE) {
      return part.kind() == Kind.ID ? Sort.ID : Sort.DESTINATION;
    }
    if (!Source.dateOf(part.text()).isEmpty()) {
      return Sort.DATE;
    }
    List<Word> tokens = Tokens.split(part.text());
    boolean number =
        Numbers.parse(part.text()).isPresent()
            || (tokens.size() == 2 && Tokens.isNumber(tokens.get(0).text()));
    return number ? Sort.NUMBER : Sort.TEXT;
  }
}
