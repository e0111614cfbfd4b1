package dev.sqlguard.features.catalog;

import static dev.sqlguard.features.catalog.Piece.at;

import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads a schema typed as a list: {@code t(a, b)}, {@code t: a, b}, bullets under a heading, JSON,
 * or table names alone.
 */
final class Listing {
  private static final Set<String> TABLE_LABELS = Set.of("table", "view", "model");
  private static final Set<String> LIST_LABELS = Set.of("tables", "views", "schema");
  private static final Set<String> COLUMN_LABELS = Set.of("columns", "fields", "cols");
  private static final Set<String> NOT_TABLES =
      Set.of("note", "database", "dialect", "key", "values", "set", "use", "go");

  private final Drafts drafts;

  /** Beside DDL, loose words are stray SQL or prose rather than names. */
  private final boolean strict;

  /** The table whose columns the following lines may list. */
  private @Nullable Draft heading;

  Listing(Drafts drafts, boolean strict) {
    this.drafts = drafts;
    this.strict = strict;
  }

  void read(List<Piece> pieces) {
    List<Piece> code = Piece.code(pieces);
    if (code.size() == 1 && code.get(0).isGroup()) {
      json(code.get(0));
      return;
    }
    int start = 0;
    for (int i = 0; i <= pieces.size(); i++) {
      boolean wraps = at(pieces, i - 1).is(",") && !at(pieces, i + 2).is(":");
      boolean sentence = at(pieces, i).is(".") && at(pieces, i + 1).start() > at(pieces, i).end();
      if (i == pieces.size()
          || (pieces.get(i).endsLine() && !wraps)
          || pieces.get(i).is(";")
          || sentence) {
        line(pieces.subList(start, i));
        start = i + 1;
      }
    }
  }

  private void line(List<Piece> whole) {
    int first = 0;
    while (first < whole.size() && !whole.get(first).isName()) {
      first++;
    }
    if (first == whole.size()) {
      return;
    }
    boolean bullet =
        first > 0
            && (whole.get(0).is("-")
                || whole.get(0).is("•")
                || (whole.get(0).is("*") && first == 1));
    List<Piece> line = whole.subList(first, whole.size()).stream().filter(p -> !p.is("*")).toList();
    Piece head = line.get(0);
    List<Piece> afterLabel = line.subList(at(line, 1).is(":") ? 2 : 1, line.size());
    boolean label = !at(line, 1).isGroup() && !at(line, 1).is(".") && !at(line, 1).is(",");
    if (label && COLUMN_LABELS.contains(head.word()) && heading != null) {
      Draft table = heading;
      Piece.items(afterLabel).forEach(table::add);
    } else if (label && LIST_LABELS.contains(head.word())) {
      heading = null;
      tables(afterLabel);
    } else if (label && TABLE_LABELS.contains(head.word()) && at(afterLabel, 0).isName()) {
      table(afterLabel);
    } else if (bullet && heading != null && !listsColumns(line)) {
      heading.add(line);
    } else if (!NOT_TABLES.contains(head.word())) {
      table(line);
    }
  }

  private static boolean listsColumns(List<Piece> line) {
    Piece next = at(line, Piece.lastPart(line, 0) + 1);
    return next.is(":") && (line.size() == 2 || Piece.find(line, ",", 0) >= 0);
  }

  /** Tells {@code orders(id, total)} from {@code total (10, 2)} and {@code id (int, pk)}. */
  private static boolean startsWithTable(List<Piece> body) {
    List<String> names = at(body, 1).names();
    return names.size() > 1
        && !Lexicon.words(names.get(0)).isEmpty()
        && !Lexicon.words(body.get(0).text()).contains("id");
  }

  private void table(List<Piece> line) {
    int name = Piece.lastPart(line, 0);
    Piece next = at(line, name + 1);
    boolean worded = next.is("has") || next.is("with") || COLUMN_LABELS.contains(next.word());
    boolean separated =
        next.is(":") || next.is("-") || next.is("=") || next.is("->") || next.is("—");
    if (!strict && (separated || worded || name + 1 == line.size())) {
      int from = Math.min(name + 2, line.size());
      while (COLUMN_LABELS.contains(at(line, from).word()) || at(line, from).is(":")) {
        from++;
      }
      List<Piece> body = line.subList(from, line.size());
      if (startsWithTable(body)) {
        tables(body); // shop: orders(id, total), customers(id, name)
        return;
      }
      Draft table = drafts.table(line.get(name).unqualified());
      heading = body.isEmpty() ? table : null;
      columns(table, body.size() == 1 && body.get(0).isGroup() ? body.get(0).inside() : body);
    } else {
      heading = null;
      tables(line);
    }
  }

  /** Reads {@code a, b | next: c, d}, where a further table may start on the same line. */
  private void columns(Draft first, List<Piece> body) {
    Draft table = first;
    int start = 0;
    for (int i = 0; i + 2 < body.size(); i++) {
      if (body.get(i).is("|") && body.get(i + 1).isName() && body.get(i + 2).is(":")) {
        table.define(body.subList(Math.min(start, i), i));
        table = drafts.table(body.get(i + 1).text());
        start = i + 3;
      }
    }
    if (start < body.size()) {
      table.define(body.subList(start, body.size()));
    }
  }

  /** Reads {@code t(a, b) remark, u(c), v}. */
  private void tables(List<Piece> line) {
    Draft last = null;
    for (int i = 0; i < line.size(); i++) {
      Piece piece = line.get(i);
      Piece next = at(line, i + 1);
      boolean starts =
          i == 0
              || line.get(i - 1).is(",")
              || line.get(i - 1).endsLine()
              || line.get(i - 1).is("and");
      int end = starts ? Piece.lastPart(line, i) : i;
      if (piece.isName() && next.isGroup() && !NOT_TABLES.contains(piece.word())) {
        last = drafts.table(piece.unqualified());
        group(last, next);
        i++;
      } else if (!strict
          && starts
          && end == i + 2
          && !at(line, end + 1).isGroup()
          && listsFields(line)) {
        drafts.table(piece.text()).describe(line.get(end).text(), "");
        i = end;
      } else if (!strict
          && piece.isName()
          && starts
          && (end + 1 == line.size() || at(line, end + 1).is(","))) {
        last = drafts.table(line.get(end).unqualified());
        i = end;
      } else if (last != null && last.comment.length() < 500 && !next.is(".")) {
        last.comment += " " + (piece.isGroup() ? prose(piece) : piece.text());
      }
    }
  }

  /**
   * Tells {@code orders.id, orders.total} from {@code shop.orders, shop.items} by its first key.
   */
  private static boolean listsFields(List<Piece> line) {
    return Lexicon.words(at(line, 2).text()).contains("id");
  }

  private static void group(Draft table, Piece group) {
    boolean remark = group.names().size() == 1 && Remark.of(prose(group), Owner.THING).stated();
    if (remark && group.inside().size() > 1) {
      table.comment = prose(group);
    } else {
      table.define(group.inside());
    }
  }

  private static String prose(Piece group) {
    return String.join(" ", group.inside().stream().map(Piece::text).toList());
  }

  /** Reads {@code {"t": ["a"]}}, {@code {"t": {"a": "int"}}} and {@code {"name", "columns"}}. */
  private void json(Piece group) {
    List<List<Piece>> items = Piece.items(Piece.code(group.inside()));
    Piece name = member(items, Set.of("name", "table", "table_name"));
    Piece columns = member(items, COLUMN_LABELS);
    if (name.isName() && columns.isGroup()) {
      jsonColumns(drafts.table(name.unqualified()), columns);
      return;
    }
    for (List<Piece> item : items) {
      Piece key = at(item, 0);
      Piece value = at(item, item.size() - 1);
      if (key.isGroup() || (value.isGroup() && LIST_LABELS.contains(Words.fold(key.text())))) {
        json(value);
      } else if (key.isName() && value.isGroup()) {
        Piece nested = member(Piece.items(Piece.code(value.inside())), COLUMN_LABELS);
        jsonColumns(drafts.table(key.unqualified()), nested.isGroup() ? nested : value);
      } else if (key.isName() && item.size() == 1) {
        drafts.table(key.unqualified());
      }
    }
  }

  private static void jsonColumns(Draft table, Piece columns) {
    for (List<Piece> item : Piece.items(Piece.code(columns.inside()))) {
      List<Piece> column = new ArrayList<>(item);
      if (at(item, 0).isGroup()) {
        column.add(
            0, member(Piece.items(Piece.code(item.get(0).inside())), Set.of("name", "column")));
      }
      table.add(column);
    }
  }

  private static Piece member(List<List<Piece>> items, Set<String> keys) {
    return items.stream()
        .filter(item -> at(item, 1).is(":") && keys.contains(Words.fold(item.get(0).text())))
        .map(item -> at(item, 2))
        .findFirst()
        .orElse(Piece.END);
  }
}
