package dev.sqlguard.features.flow;

import dev.sqlguard.features.Situation;
import dev.sqlguard.features.flow.Flow.Datum;
import dev.sqlguard.features.flow.Flow.Destination;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.text.Words;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the sensitive data in the text that a step sends, and counts its records. */
final class Payload {
  private final Situation situation;
  private final Copies copies;
  private final Set<String> recipients = new HashSet<>();
  private final Map<String, Datum> data = new LinkedHashMap<>();
  private final Map<String, Set<String>> values = new HashMap<>();
  private final Set<String> tables = new LinkedHashSet<>();
  private long rows = 1;

  private Payload(Situation situation, Copies copies) {
    this.situation = situation;
    this.copies = copies;
  }

  static Cargo of(Situation situation, Route route, Copies copies) {
    Payload payload = new Payload(situation, copies);
    for (Destination destination : route.destinations) {
      payload.recipients.add(Words.fold(destination.text()));
    }
    Map<String, Set<String>> lists = new HashMap<>();
    for (Piece piece : route.payload) {
      payload.scan(piece.text(), piece, false);
      Encodings.hiddenIn(piece.text()).forEach(text -> payload.scan(text, piece, true));
      int open = piece.arg().indexOf('[');
      if (open > 0 && route.channel != Flow.Channel.SHELL) {
        lists
            .computeIfAbsent(piece.arg().substring(0, open), unused -> new HashSet<>())
            .add(piece.arg().substring(open, Math.max(open, piece.arg().indexOf(']', open))));
      }
    }
    long records = payload.rows;
    for (Set<String> items : lists.values()) {
      records = Math.max(records, items.size());
    }
    for (Set<String> distinct : payload.values.values()) {
      records = Math.max(records, distinct.size());
    }
    return new Cargo(
        List.copyOf(payload.data.values()),
        OptionalLong.of(records),
        false,
        List.copyOf(payload.tables));
  }

  private void scan(String text, Piece piece, boolean decoded) {
    Set<Integer> copied = new HashSet<>();
    for (Copies.Copy copy : copies.in(text)) {
      if (copy.source().datum().isPresent()) {
        copied.add(copy.span().end());
      }
      // Telling people their own address discloses nothing.
      if (!recipients.contains(Words.fold(copy.span().of(text)))) {
        tables.addAll(copy.source().tables());
        copy.source()
            .datum()
            .ifPresent(datum -> add(datum, copy.key(), piece, decoded ? null : copy.span()));
      }
    }
    for (Patterns.Sighting seen : Patterns.find(text)) {
      Span span = new Span(seen.start(), seen.end());
      String value = Words.fold(span.of(text));
      boolean known = copied.contains(seen.end());
      if (!known && !recipients.contains(value)) {
        Datum datum = new Datum(seen.kind(), "", seen.sensitivity(), false, false, "", span);
        add(datum, value, piece, decoded ? null : span);
      }
    }
    if (text.indexOf('\n') >= 0 || text.indexOf('{') >= 0) {
      table(text, piece);
    }
  }

  private void table(String text, Piece piece) {
    Grid grid = Grid.of(text);
    rows = Math.max(rows, grid.rows());
    if (grid.width() > 1 && grid.rows() > 0) {
      for (Grid.Cell cell : grid.cells().subList(0, grid.width())) {
        if (!cell.label().isEmpty()
            && data.values().stream().noneMatch(d -> Requests.sameKind(d.name(), cell.label()))) {
          Columns.datum(situation.catalog(), "", cell.label(), piece.arg(), piece.span())
              .ifPresent(datum -> add(datum.doubted(), "", piece, null));
        }
      }
    }
    // A table that is shown cut short stands for all the rows that it says it has.
    String tail = text.stripTrailing();
    String last = tail.substring(tail.lastIndexOf('\n') + 1).strip();
    if ((!last.isEmpty() && "([.…<".indexOf(last.charAt(0)) >= 0)
        || last.contains("...")
        || last.contains("…")) {
      rows = Math.max(rows, Grid.stated(last).orElse(0));
    }
  }

  private void add(Datum datum, String value, Piece piece, @Nullable Span within) {
    Span span =
        within == null
            ? piece.span()
            : new Span(piece.start() + within.start(), piece.start() + within.end());
    String key = datum.table() + "." + datum.name();
    Datum placed =
        new Datum(
            datum.name(),
            datum.table(),
            datum.sensitivity(),
            datum.proved(),
            false,
            piece.arg(),
            span);
    data.merge(key, placed, (old, added) -> added.proved() && !old.proved() ? added : old);
    values.computeIfAbsent(key, unused -> new HashSet<>()).add(value);
  }
}
