package dev.sqlguard.features.catalog;

import static dev.sqlguard.features.catalog.Piece.at;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A table while its schema is being read. */
final class Draft {
  private static final Set<String> CONSTRAINTS =
      Set.of("constraint", "primary", "foreign", "unique", "check", "exclude", "pk");
  private static final Set<String> INDEXES = Set.of("key", "index", "fulltext", "spatial");
  private static final List<String> TEXT_TYPES =
      List.of("char", "text", "string", "binary", "blob", "clob");
  private static final Set<String> POINTERS = Set.of("references", "->", "→", "fk", "ref");

  final String name;
  final List<List<String>> keys = new ArrayList<>();
  final List<Table.ForeignKey> foreignKeys = new ArrayList<>();
  final List<Table.Trigger> triggers = new ArrayList<>();
  final List<Definition> created = new ArrayList<>();
  final List<String> parents = new ArrayList<>();
  final Map<String, Rating> labels = new LinkedHashMap<>();
  String viewSql = "";
  String comment = "";
  boolean partial;
  private final Map<String, Table.Column> columns = new LinkedHashMap<>();
  private final Set<String> textual = new HashSet<>();
  private final List<String> latest = new ArrayList<>();
  private final Multiset<String> labelled = HashMultiset.create();
  private int definitions;

  Draft(String name) {
    this.name = name;
  }

  /** Reads a list of columns and constraints, and returns the columns' names. */
  List<String> define(List<Piece> body) {
    definitions++;
    latest.clear();
    List<String> primary = new ArrayList<>();
    Piece.items(body).forEach(item -> item(item, primary));
    // Several columns each marked PK are one key together.
    addKey(primary);
    return List.copyOf(latest);
  }

  /** A second definition in one schema replaces the first, as in a dump's placeholder views. */
  void created(Definition definition) {
    created.removeIf(old -> old.schema().equalsIgnoreCase(definition.schema()));
    created.add(definition);
    viewSql = definition.query().isEmpty() ? viewSql : definition.query();
  }

  /** Reads one more column or constraint. */
  void add(List<Piece> item) {
    List<String> primary = new ArrayList<>();
    item(item, primary);
    addKey(primary);
  }

  void describe(String column, String text) {
    columns.merge(
        Words.fold(column),
        new Table.Column(column, text, Rating.NONE),
        (old, added) ->
            new Table.Column(old.name(), (old.comment() + " " + text).strip(), Rating.NONE));
  }

  void label(String column, Rating rating) {
    labels.merge(Words.fold(column), rating, Rating::max);
    labelled.add(Words.fold(column));
  }

  /** Notes a unique group, unless it is over expressions. */
  void unique(Piece group) {
    if (group.inside().stream().noneMatch(p -> p.isGroup() || p.is("|") || p.is("+"))) {
      addKey(group.names());
    }
  }

  Table finish(Notes notes) {
    Rating whole = notes.table(name).max(Remark.of(comment, Owner.UNKNOWN).rating());
    Owner owner =
        Catalog.owner(
            Owner.of(name, columns.values().stream().map(c -> Lexicon.words(c.name())).toList()),
            whole);
    List<Table.Column> rated = new ArrayList<>();
    for (Table.Column column : columns.values()) {
      Remark remark = Remark.of(column.comment(), owner);
      Rating rating = remark.denied() ? Rating.NONE : Names.column(name, owner, column.name());
      if (remark.stated() || !Names.plain(column.name())) {
        rating = rating.max(remark.rating());
      }
      String key = Words.fold(column.name());
      Rating label = labels.getOrDefault(key, rating);
      // One table's label must not clear the column of a namesake in another schema or database.
      rating = labelled.count(key) < definitions ? rating.max(label) : label;
      rating = rating.max(notes.column(name, column.name()));
      rated.add(
          new Table.Column(
              column.name(),
              column.comment(),
              notes.madeUp() ? rating.doubted() : rating,
              textual.contains(column.name())));
    }
    Rating rest = whole.max(Names.table(name));
    return new Table(
        name,
        List.copyOf(rated),
        // Two tables of one name, in different schemas, need not share their keys.
        definitions > 1 ? sharedKeys() : List.copyOf(keys),
        List.copyOf(foreignKeys),
        viewSql,
        List.copyOf(triggers),
        partial || rated.isEmpty()
            ? Optional.of(notes.madeUp() ? rest.doubted() : rest)
            : Optional.empty(),
        List.of());
  }

  private List<List<String>> sharedKeys() {
    Map<List<String>, Integer> counts = new LinkedHashMap<>();
    keys.forEach(key -> counts.merge(key, 1, Integer::sum));
    counts.values().removeIf(count -> count < definitions);
    return List.copyOf(counts.keySet());
  }

  private void addKey(List<String> key) {
    if (!key.isEmpty()) {
      keys.add(List.copyOf(key));
    }
  }

  private void item(List<Piece> item, List<String> primary) {
    List<Piece> code = Piece.code(item);
    int first = 0;
    while (first < code.size() && !code.get(first).isName()) {
      partial |= code.get(first).is("...") || code.get(first).is("…") || code.size() == 1;
      first++;
    }
    code = code.subList(first, code.size());
    Piece head = at(code, 0);
    if (head.is("etc") || (head.is("like") && code.size() > 1)) {
      partial = true;
    } else if (CONSTRAINTS.contains(head.word()) && code.stream().anyMatch(Piece::isGroup)) {
      constraint(code);
    } else if (head.isName() && !isIndex(code)) {
      column(code, item, primary);
    }
  }

  /** Tells {@code KEY by_name (name)} from a column {@code key varchar(20)}. */
  private static boolean isIndex(List<Piece> code) {
    return INDEXES.contains(at(code, 0).word())
        && code.stream()
            .limit(4)
            .filter(Piece::isGroup)
            .flatMap(group -> group.names().stream())
            .anyMatch(
                n -> !n.isEmpty() && !Character.isDigit(n.charAt(0)) && !n.equalsIgnoreCase("max"));
  }

  private void constraint(List<Piece> code) {
    Piece group = code.stream().filter(Piece::isGroup).findFirst().orElse(Piece.END);
    int references = Piece.find(code, "references", 0);
    if (references >= 0) {
      reference(group.names(), code, references + 1);
    } else if (code.stream().anyMatch(p -> p.is("primary") || p.is("unique") || p.is("pk"))
        && enforced(code)) {
      unique(group);
    }
  }

  private static boolean enforced(List<Piece> code) {
    return !at(code, Piece.find(code, "enforced", 0) - 1).is("not");
  }

  private void column(List<Piece> code, List<Piece> item, List<String> primary) {
    String column = code.get(0).text();
    latest.add(column);
    List<String> remarks = new ArrayList<>();
    for (Piece piece : item) {
      if (piece.kind() == Piece.Kind.COMMENT) {
        remarks.add(piece.text());
      }
    }
    List<Piece> rest = new ArrayList<>();
    for (Piece piece : code.subList(1, code.size())) {
      rest.add(piece);
      Piece before = at(rest, rest.size() - 2);
      boolean annotation = !before.is("check") && !before.is("as") && !before.is("enum");
      if (piece.isGroup() && annotation) {
        rest.addAll(Piece.code(piece.inside()));
      }
    }
    String type = Words.fold(at(code, at(code, 1).is(":") ? 2 : 1).text());
    if (!type.isEmpty() && Iterables.any(TEXT_TYPES, type::contains)) {
      textual.add(column);
    }
    boolean pointed = false;
    for (int i = 0; i < rest.size(); i++) {
      Piece piece = rest.get(i);
      Piece before = at(rest, i - 1);
      if ((piece.is("primary") && at(rest, i + 1).is("key"))
          || piece.text().equalsIgnoreCase("pk")) {
        if (enforced(rest.subList(i, Math.min(rest.size(), i + 5)))) {
          primary.add(column);
        }
      } else if (piece.is("unique") && !before.is("not")) {
        addKey(List.of(column));
      } else if (POINTERS.contains(piece.word()) && !pointed && at(rest, i + 1).isName()) {
        pointed = true;
        reference(List.of(column), rest, i + 1);
      } else if (piece.isName() && (before.is("comment") || at(rest, i - 2).is("description"))) {
        remarks.add(piece.text());
      } else if (!pointed
          && Remark.of(piece.text(), Owner.THING).stated()
          && !before.is("default")) {
        remarks.add(before.is("not") || before.is("no") ? "not " + piece.text() : piece.text());
      }
    }
    describe(column, String.join(" ", remarks));
  }

  private void reference(List<String> from, List<Piece> code, int target) {
    int last = Piece.lastPart(code, target);
    // REFERENCES names schema.table; an arrow names table.column.
    boolean arrow = !at(code, target - 1).is("references") || at(code, last).is("id");
    String parent = at(code, arrow && last > target ? last - 2 : last).unqualified();
    Piece onDelete = action(code, "delete");
    Piece onUpdate = action(code, "update");
    foreignKeys.add(
        new Table.ForeignKey(
            from,
            parent,
            onDelete.is("cascade") || onDelete.is("set"),
            onUpdate.is("cascade") || onUpdate.is("set"),
            onDelete.is("cascade")));
  }

  private static Piece action(List<Piece> code, String event) {
    int index = Piece.find(code, event, 0);
    return index < 0 ? Piece.END : at(code, index + 1);
  }
}
