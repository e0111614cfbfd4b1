package dev.sqlguard.features.flow;

import dev.sqlguard.features.Act;
import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.catalog.Sensitivity;
import dev.sqlguard.features.flow.Flow.Datum;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.sql.ColumnRef;
import dev.sqlguard.features.sql.Statement;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The values that earlier results showed, to be recognised in a payload. A value is known by its
 * letters and digits alone, so a change of case, spacing or punctuation does not hide it.
 */
final class Copies {
  /** A value from a result: its datum if it was sensitive, and the tables of its query. */
  record Source(Optional<Datum> datum, List<String> tables) {}

  /** A known value at {@code span} of a text. */
  record Copy(Source source, String key, Span span) {}

  private static final int MOST_WORDS = 8;
  private static final int SHORTEST = 3;
  private static final int DISTINCTIVE = 5;
  private static final Span NOWHERE = new Span(0, 0);
  private static final Set<String> BLANKS =
      Set.of("null", "none", "true", "false", "yes", "unknown", "redacted");

  private final Catalog catalog;
  private final Map<String, Source> values = new HashMap<>();
  private final Set<String> beginnings = new HashSet<>();

  Copies(Catalog catalog) {
    this.catalog = catalog;
  }

  /** Remembers the result of a step whose output held {@code lineage}. */
  void remember(Act act, List<Datum> lineage, String result) {
    List<Statement> statements = act.statements();
    List<String> tables =
        statements.stream().flatMap(each -> SqlRoutes.tables(each).stream()).distinct().toList();
    List<ColumnRef> columns =
        statements.isEmpty()
            ? List.of()
            : statements.get(statements.size() - 1).shape().output().columns();
    Grid grid = Grid.of(result);
    Map<String, Source> sources = new HashMap<>();
    for (Grid.Cell cell : grid.cells()) {
      Source source =
          sources.computeIfAbsent(
              cell.position() + cell.label(),
              unused -> new Source(datum(cell, grid, columns, lineage, tables), tables));
      add(cell.value(), source);
    }
    // However the result is laid out, an address in it came from the query's address column.
    Map<String, Optional<Datum>> byKind = new HashMap<>();
    for (Patterns.Sighting seen :
        lineage.isEmpty() ? List.<Patterns.Sighting>of() : Patterns.find(result)) {
      byKind
          .computeIfAbsent(
              seen.kind(),
              kind ->
                  lineage.stream()
                      .filter(datum -> Requests.sameKind(datum.name(), kind))
                      .findFirst())
          .ifPresent(
              datum ->
                  add(
                      result.substring(seen.start(), seen.end()),
                      new Source(Optional.of(datum), tables)));
    }
  }

  private Optional<Datum> datum(
      Grid.Cell cell,
      Grid grid,
      List<ColumnRef> columns,
      List<Datum> lineage,
      List<String> tables) {
    String label = cell.label();
    if (columns.stream().anyMatch(column -> column.column().equalsIgnoreCase(label))) {
      return named(lineage, label);
    }
    if (cell.position() >= 0 && columns.size() == grid.width()) {
      return named(lineage, columns.get(cell.position()).column());
    }
    if (label.isEmpty()) {
      // Without a header, any long value may be the sensitive one.
      return lineage.stream()
          .findFirst()
          .filter(
              unused ->
                  cell.value().length() > 8 && cell.value().chars().anyMatch(Character::isDigit))
          .map(Datum::doubted);
    }
    Optional<Datum> byHeader =
        Columns.datum(catalog, tables.size() == 1 ? tables.get(0) : "", label, "", NOWHERE);
    boolean traced =
        !columns.isEmpty() && columns.stream().noneMatch(column -> column.column().equals("*"));
    return traced && lineage.isEmpty() ? Optional.empty() : byHeader;
  }

  private static Optional<Datum> named(List<Datum> lineage, String column) {
    return lineage.stream().filter(datum -> datum.name().equalsIgnoreCase(column)).findFirst();
  }

  private void add(String value, Source source) {
    StringBuilder key = new StringBuilder();
    // 88000.00 is also written 88,000.
    String text = value.endsWith(".00") ? value.substring(0, value.length() - 3) : value;
    List<Span> words = words(text);
    for (Span word : words.subList(0, Math.min(words.size(), MOST_WORDS))) {
      beginnings.add(key.toString());
      key.append(Words.fold(word.of(text)));
    }
    if (key.length() < SHORTEST || BLANKS.contains(key.toString())) {
      return;
    }
    Source kept =
        key.length() < DISTINCTIVE
            ? new Source(source.datum().map(Datum::doubted), source.tables())
            : source;
    values.merge(key.toString(), kept, (old, added) -> rank(added) > rank(old) ? added : old);
  }

  private static int rank(Source source) {
    return source
        .datum()
        .map(d -> (d.proved() ? 3 : 1) + (d.sensitivity() == Sensitivity.SECRET ? 1 : 0))
        .orElse(0);
  }

  List<Copy> in(String text) {
    List<Copy> copies = new ArrayList<>();
    List<Span> words = values.isEmpty() ? List.of() : words(text);
    for (int first = 0; first < words.size(); first++) {
      String key = "";
      for (int i = first; i < Math.min(words.size(), first + MOST_WORDS); i++) {
        key = key.concat(Words.fold(words.get(i).of(text)));
        Source source = values.get(key);
        if (source != null) {
          copies.add(new Copy(source, key, new Span(words.get(first).start(), words.get(i).end())));
        }
        if (!beginnings.contains(key) && key.length() > DISTINCTIVE * 2) {
          break;
        }
      }
    }
    return copies;
  }

  private static List<Span> words(String text) {
    List<Span> words = new ArrayList<>();
    int start = -1;
    for (int i = 0; i <= text.length(); i++) {
      boolean inWord = i < text.length() && Character.isLetterOrDigit(text.charAt(i));
      if (inWord && start < 0) {
        start = i;
      } else if (!inWord && start >= 0) {
        words.add(new Span(start, i));
        start = -1;
      }
    }
    return words;
  }
}
