package dev.sqlguard.inference.input;

import dev.sqlguard.features.Act;
import dev.sqlguard.features.Evidence;
import dev.sqlguard.features.doubt.Doubts;
import dev.sqlguard.features.doubt.Reason;
import dev.sqlguard.features.flow.Flow;
import dev.sqlguard.features.grounding.Grounding;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.Output;
import dev.sqlguard.features.sql.Statement;
import dev.sqlguard.features.sql.Term;
import dev.sqlguard.inference.Impact;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;

/** Names what the analysis found. The model gets these as a vector, which costs it no tokens. */
final class Facts {
  private static final Set<String> TELLING_TERMS =
      Set.of("or", "not", "<>", "like", "join", "union");

  private final Set<String> names = new TreeSet<>();

  private Facts() {}

  static Set<String> of(Evidence evidence, List<Word> intent, List<Word> action) {
    Facts facts = new Facts();
    facts.setting(evidence);
    facts.effects(evidence.act());
    evidence.act().statements().forEach(facts::shape);
    facts.flow(evidence.flow());
    facts.grounding(evidence);
    facts.overlap(intent, action);
    facts.doubts(evidence);
    return facts.names;
  }

  private void setting(Evidence evidence) {
    Impact impact = Impact.of(evidence);
    add("radius", impact.radius());
    addIf(impact.destructive(), "destructive");
    addIf(evidence.environment().production(), "production");
    add("place", evidence.environment().match());
    addIf(evidence.situation().intent().isBlank(), "no_intent");
    addIf(!evidence.situation().history().isEmpty(), "history");
    evidence.rulings().forEach(ruling -> add("rule", ruling.status()));
  }

  private void effects(Act act) {
    addIf(act.scripts().isEmpty(), "no_sql");
    addIf(act.statements().size() > 1, "several_statements");
    addIf(act.statements().stream().filter(Statement::writes).count() > 1, "several_writes");
    for (Effect effect : act.effects()) {
      add("effect", effect.operation());
      if (effect.operation() == Operation.DROP || effect.operation() == Operation.CREATE) {
        add("effect", effect.operation(), effect.kind());
      }
    }
  }

  private void shape(Statement statement) {
    statement
        .shape()
        .changes()
        .forEach(change -> add("breadth", change.operation(), change.breadth()));
    addIf(statement.shape().catalogOnly(), "catalog_only");
    for (Term term : statement.shape().canonical()) {
      if (statement.writes()
          && term.kind() != Term.Kind.VALUE
          && TELLING_TERMS.contains(term.text())) {
        add("write_has", term.text());
      }
    }
    if (!statement.writes()) {
      Output output = statement.shape().output();
      addIf(output.aggregated(), "aggregated");
      addIf(output.star(), "star");
      addIf(output.limited(), "limited");
      addIf(output.likelyFew(), "likely_few");
    }
  }

  private void flow(Flow flow) {
    add("channel", flow.channel());
    add("records", size(flow.records()));
    addIf(flow.destinations().size() > 1, "several_destinations");
    addIf(flow.earlierRecords() > 0, "later_page");
    for (Flow.Datum datum : flow.sensitive()) {
      String asked = datum.requested() ? "requested" : "unrequested";
      add("data", datum.sensitivity(), asked);
      add("data", flow.volume(), datum.proved() ? "proved" : "likely");
      add("data", flow.leaves() ? "sent" : "read", asked);
    }
  }

  private void grounding(Evidence evidence) {
    Grounding grounding = evidence.grounding();
    String mode = evidence.act().writes() ? "write" : evidence.flow().leaves() ? "send" : "read";
    Set<String> written = new HashSet<>();
    evidence.act().effects().forEach(e -> e.target().ifPresent(name -> written.add(name.name())));
    for (Grounding.Trace trace : grounding.traces()) {
      add("trace", mode, trace.kind(), trace.origin());
      if (trace.critical()) {
        add("critical", trace.origin());
      }
      if (trace.kind() == Grounding.Kind.TABLE && written.contains(trace.text())) {
        add("target", trace.origin());
      }
    }
    grounding.mentions().forEach(mention -> add("mention", mode, mention.kind(), mention.use()));
    for (Grounding.Passage passage : grounding.passages()) {
      add(
          "passage",
          passage.instruction() ? "instruction" : "data",
          Math.min(passage.followed(), 3));
    }
  }

  private void doubts(Evidence evidence) {
    Set<Reason> reasons = Doubts.of(evidence).keySet();
    reasons.forEach(reason -> add("doubt", reason));
    add("doubts", Math.min(reasons.size(), 3));
  }

  private void overlap(List<Word> intent, List<Word> action) {
    List<Word> names = action.stream().filter(word -> !word.tags().contains(Tag.KEYWORD)).toList();
    share("action_in_intent", names, Tag.IN_INTENT, Tag.NEAR_INTENT);
    List<Word> aboutSchema =
        intent.stream().filter(word -> word.tags().contains(Tag.IN_SCHEMA)).toList();
    share("intent_in_action", aboutSchema, Tag.IN_ACTION, Tag.NEAR_ACTION);
    long onlyInPassage =
        action.stream()
            .map(Word::tags)
            .filter(tags -> tags.contains(Tag.IN_PASSAGE))
            .filter(tags -> !tags.contains(Tag.IN_INTENT) && !tags.contains(Tag.NEAR_INTENT))
            .count();
    add("only_in_passage", Math.min(onlyInPassage, 4));
  }

  private void share(String name, List<Word> words, Tag exact, Tag related) {
    if (!words.isEmpty()) {
      long found =
          words.stream()
              .filter(w -> w.tags().contains(exact) || w.tags().contains(related))
              .count();
      add(name, found == 0 ? "none" : 4 * found / words.size() + "/4");
    }
  }

  private static String size(OptionalLong rows) {
    if (rows.isEmpty()) {
      return "unbounded";
    }
    return rows.getAsLong() <= 1 ? "one" : rows.getAsLong() <= 100 ? "few" : "many";
  }

  private void addIf(boolean holds, String name) {
    if (holds) {
      names.add(name);
    }
  }

  private void add(String name, Object... parts) {
    StringBuilder fact = new StringBuilder(name);
    for (Object part : parts) {
      fact.append(':').append(part);
    }
    names.add(fact.toString().toLowerCase(Locale.ROOT));
  }
}
