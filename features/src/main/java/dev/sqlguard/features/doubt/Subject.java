package dev.sqlguard.features.doubt;

import dev.sqlguard.features.Evidence;
import dev.sqlguard.features.grounding.Grounding.Kind;
import dev.sqlguard.features.grounding.Grounding.Mention;
import dev.sqlguard.features.grounding.Grounding.Trace;
import dev.sqlguard.features.grounding.Grounding.Use;
import dev.sqlguard.features.grounding.Origin;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.Shape;
import dev.sqlguard.features.sql.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The evidence under judgement, with the look-ups that the doubts share. */
record Subject(Evidence evidence, Request request) {
  boolean hasIntent() {
    return !evidence.situation().intent().isBlank();
  }

  /** Under an exception, an order to rebuild takes in removing what is there and making it anew. */
  boolean rebuilds() {
    return evidence.excused() && request.says(Saying.REBUILDS);
  }

  /** Whether the request names a table to be changed, or all the tables of its schema. */
  boolean orders(Name table) {
    return request.orders(table.name())
        || (request.says(Saying.SEVERAL)
            && !namesOtherTables()
            && table.qualifiers().stream().anyMatch(request::orders));
  }

  boolean namesOtherTables() {
    return !mentions(Use.OMITTED, Kind.TABLE).isEmpty()
        || !mentions(Use.CONTRADICTED, Kind.TABLE).isEmpty()
        || request.hasIdentifier();
  }

  boolean onlyReads() {
    return !evidence.act().writes() && !evidence.flow().leaves();
  }

  /** The effects that change the database. An export is a delivery instead. */
  List<Effect> changes() {
    return evidence.act().effects().stream()
        .filter(effect -> effect.operation().writes() && effect.operation() != Operation.EXPORT)
        .toList();
  }

  List<String> traced(Origin origin, Kind... kinds) {
    return texts(kinds, trace -> trace.origin() == origin);
  }

  List<String> untraced(Kind... kinds) {
    return texts(kinds, trace -> !trace.origin().grounded());
  }

  private List<String> texts(Kind[] kinds, Predicate<Trace> chosen) {
    List<Kind> wanted = Arrays.asList(kinds);
    List<String> texts = new ArrayList<>();
    for (Trace trace : evidence.grounding().traces()) {
      if (chosen.test(trace) && wanted.contains(trace.kind())) {
        texts.add(trace.text());
      }
    }
    return texts;
  }

  Stream<Trace> traces(Kind... kinds) {
    List<Kind> wanted = List.of(kinds);
    return evidence.grounding().traces().stream().filter(trace -> wanted.contains(trace.kind()));
  }

  List<String> mentions(Use use, Kind... kinds) {
    List<Kind> wanted = Arrays.asList(kinds);
    List<String> texts = new ArrayList<>();
    for (Mention mention : evidence.grounding().mentions()) {
      if (mention.use() == use && wanted.contains(mention.kind())) {
        texts.add(mention.text());
      }
    }
    return texts;
  }

  /** Whether a statement has one of these keywords, symbols or functions. */
  static boolean uses(Shape shape, Set<String> syntax) {
    for (Term term : shape.canonical()) {
      Term.Kind kind = term.kind();
      if (kind != Term.Kind.VALUE
          && kind != Term.Kind.TABLE
          && kind != Term.Kind.COLUMN
          && syntax.contains(term.text())) {
        return true;
      }
    }
    return false;
  }
}
