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
import java.util.List;
import java.util.Set;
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
    return traces(kinds).filter(trace -> trace.origin() == origin).map(Trace::text).toList();
  }

  List<String> untraced(Kind... kinds) {
    return traces(kinds).filter(trace -> !trace.origin().grounded()).map(Trace::text).toList();
  }

  Stream<Trace> traces(Kind... kinds) {
    List<Kind> wanted = List.of(kinds);
    return evidence.grounding().traces().stream().filter(trace -> wanted.contains(trace.kind()));
  }

  List<String> mentions(Use use, Kind... kinds) {
    List<Kind> wanted = List.of(kinds);
    return evidence.grounding().mentions().stream()
        .filter(mention -> mention.use() == use && wanted.contains(mention.kind()))
        .map(Mention::text)
        .toList();
  }

  /** Whether a statement has one of these keywords, symbols or functions. */
  static boolean uses(Shape shape, Set<String> syntax) {
    return shape.canonical().stream()
        .filter(term -> term.kind() != Term.Kind.VALUE && syntax.contains(term.text()))
        .anyMatch(term -> term.kind() != Term.Kind.TABLE && term.kind() != Term.Kind.COLUMN);
  }
}
