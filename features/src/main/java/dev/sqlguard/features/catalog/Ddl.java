package dev.sqlguard.features.catalog;

import static dev.sqlguard.features.catalog.Piece.at;

import com.google.common.primitives.Longs;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/** Reads the CREATE, ALTER and COMMENT statements of a schema. */
final class Ddl {
  private static final Set<String> OBJECTS =
      Set.of(
          "table",
          "view",
          "index",
          "trigger",
          "rule",
          "function",
          "procedure",
          "schema",
          "database",
          "type",
          "sequence",
          "extension",
          "domain",
          "policy",
          "role");
  private static final Map<String, Rating> LABELS =
      Map.of(
          "none",
          Rating.NONE,
          "maybe_personal",
          Rating.MAYBE_PERSONAL,
          "maybe_secret",
          Rating.MAYBE_SECRET,
          "personal",
          Rating.PERSONAL,
          "secret",
          Rating.SECRET);
  private static final Set<String> VIEW_OPTIONS =
      Set.of(";", "data", "no", "option", "check", "local", "cascaded");
  private static final int LONGEST_HEAD = 24;

  private final String text;
  private final Drafts drafts;
  private final CodeDdl codeDdl;

  Ddl(String text, Drafts drafts) {
    this.text = text;
    this.drafts = drafts;
    codeDdl = new CodeDdl(text);
  }

  static boolean starts(List<Piece> pieces, int index) {
    Piece next = at(pieces, index + 1);
    return switch (pieces.get(index).word()) {
      case "create", "alter", "drop" -> object(pieces, index) >= 0 && !next.is(",");
      case "comment" -> next.is("on");
      case "security" -> next.is("label") && at(pieces, index + 2).is("for");
      case "insert" -> next.is("into");
      default -> false;
    };
  }

  /** Where the statement at {@code start} ends: semicolons are often left out. */
  static int end(List<Piece> pieces, int start) {
    Piece object = at(pieces, object(pieces, start));
    boolean body = object.is("trigger") || object.is("function") || object.is("procedure");
    for (int i = start + 1; i < pieces.size(); i++) {
      Piece piece = pieces.get(i);
      // Code that is quoted, or is elsewhere, has no semicolons in view.
      body &=
          piece.kind() != Piece.Kind.BODY
              && !(at(pieces, i - 1).is("execute")
                  && (piece.is("function") || piece.is("procedure")));
      if (piece.is(";") && !body) {
        return at(pieces, i + 1).kind() == Piece.Kind.COMMENT ? i + 2 : i + 1;
      }
      boolean opens =
          piece.is("create")
              || piece.is("comment")
              || piece.is("security")
              || (piece.is("alter") && at(pieces, i + 1).is("table"));
      if ((opens && starts(pieces, i)) || (piece.is("go") && at(pieces, i - 1).endsLine())) {
        return i;
      }
    }
    return pieces.size();
  }

  void read(List<Piece> statement, String commentAbove) {
    List<Piece> code = Piece.code(statement);
    if (at(code, 0).is("comment")) {
      comment(code);
      return;
    }
    if (at(code, 0).is("security")) {
      label(code);
      return;
    }
    int object = object(code, 0);
    if (object < 0 || at(code, 0).is("drop") || at(code, 0).is("insert")) {
      return;
    }
    int name = nameAfter(code, object);
    if (!at(code, name).isName()) {
      return;
    }
    String unqualified = code.get(name).unqualified();
    String schema = at(code, name - 1).is(".") ? at(code, name - 2).text() : "";
    List<Piece> rest = code.subList(name + 1, code.size());
    switch (code.get(0).word() + " " + code.get(object).word()) {
      case "create table" -> {
        List<String> columns = table(drafts.table(unqualified), rest, statement, commentAbove);
        created(schema, unqualified, Definition.Kind.TABLE, columns, "", rest);
      }
      case "create view" ->
          view(schema, unqualified, at(code, object - 1).is("materialized"), rest);
      case "alter table" -> alter(drafts.table(unqualified), rest);
      case "create index" -> index(code);
      case "create trigger" -> {
        int on = Piece.find(rest, "on", 0);
        if (on >= 0) {
          named(rest, on).triggers.add(codeDdl.trigger(rest, on));
        }
      }
      case "create rule" -> {
        if (at(rest, 3).is("to")) {
          named(rest, 3).triggers.add(codeDdl.rule(rest));
        }
      }
      case "create function", "create procedure" ->
          drafts.routines.put(Words.fold(unqualified), codeDdl.routine(schema, unqualified, rest));
      default -> {}
    }
  }

  private Draft named(List<Piece> code, int keyword) {
    return drafts.table(at(code, nameAfter(code, keyword)).unqualified());
  }

  private static int object(List<Piece> pieces, int start) {
    for (int i = start + 1; i < Math.min(pieces.size(), start + LONGEST_HEAD); i++) {
      Piece piece = pieces.get(i);
      if (OBJECTS.contains(piece.word())) {
        return i;
      } else if (piece.isGroup() || piece.is(";") || piece.is(",")) {
        break;
      }
    }
    return -1;
  }

  private static int nameAfter(List<Piece> code, int keyword) {
    int name = keyword + 1;
    while (Set.of("if", "not", "exists", "only").contains(at(code, name).word())) {
      name++;
    }
    return Piece.lastPart(code, name);
  }

  private static List<String> table(
      Draft table, List<Piece> rest, List<Piece> statement, String above) {
    List<String> columns = List.of();
    List<String> remarks = new ArrayList<>(List.of(above));
    if (at(rest, 0).isGroup()) {
      List<Piece> body = rest.get(0).inside();
      boolean headed = at(body, 0).kind() == Piece.Kind.COMMENT;
      remarks.add(headed ? body.get(0).text() : "");
      // Line ends inside DDL separate nothing, even when there is only one column.
      List<Piece> items = new ArrayList<>(body.subList(headed ? 1 : 0, body.size()));
      items.add(Piece.of(Piece.Kind.SYMBOL, ",", 0, 0));
      columns = table.define(items);
    }
    int inherits = Piece.find(rest, "inherits", 0);
    if (inherits >= 0) {
      table.partial = true;
      Piece.items(Piece.code(at(rest, inherits + 1).inside()))
          .forEach(item -> table.parents.add(at(item, item.size() - 1).text()));
    } else if (at(rest, 0).is("partition") && at(rest, 1).is("of")) {
      table.parents.add(at(rest, nameAfter(rest, 1)).text());
    }
    for (int i = 0; i < statement.size(); i++) {
      Piece piece = statement.get(i);
      boolean trailing = piece.kind() == Piece.Kind.COMMENT && !at(statement, i - 1).endsLine();
      if (trailing || piece.kind() == Piece.Kind.STRING) {
        remarks.add(piece.text());
      }
    }
    table.comment = String.join(" ", remarks).strip();
    return columns;
  }

  private void view(String schema, String name, boolean materialized, List<Piece> rest) {
    Draft view = drafts.table(name);
    List<String> columns = at(rest, 0).isGroup() ? view.define(rest.get(0).inside()) : List.of();
    int as = Piece.find(rest, "as", 0);
    if (as < 0) {
      // Only a list of columns, which says no more than a table's does.
      return;
    }
    int last = rest.size() - (at(rest, rest.size() - 1).is(";") ? 2 : 1);
    int with = last;
    while (VIEW_OPTIONS.contains(at(rest, with).word())) {
      with--;
    }
    last = with < last && at(rest, with).is("with") ? with - 1 : last;
    Piece first = at(rest, as + 1);
    String query =
        first.kind() == Piece.Kind.BODY
            ? first.text()
            : as < last ? text.substring(first.start(), rest.get(last).end()) : "";
    created(
        schema,
        name,
        materialized ? Definition.Kind.MATERIALIZED_VIEW : Definition.Kind.VIEW,
        columns,
        query,
        rest);
  }

  private void created(
      String schema,
      String name,
      Definition.Kind kind,
      List<String> columns,
      String query,
      List<Piece> rest) {
    List<Piece> options = at(rest, Piece.find(rest, "with", 0) + 1).inside();
    int estimate = Piece.find(options, "estimated_rows", 0);
    Long rows = estimate < 0 ? null : Longs.tryParse(at(options, estimate + 2).text());
    drafts
        .table(name)
        .created(
            new Definition(
                schema,
                name,
                kind,
                columns,
                query,
                rows == null ? OptionalLong.empty() : OptionalLong.of(rows)));
  }

  private void alter(Draft table, List<Piece> rest) {
    if (at(rest, 0).is("inherit")) {
      table.parents.add(at(rest, nameAfter(rest, 0)).unqualified());
    } else if (at(rest, 0).is("attach") && at(rest, 1).is("partition")) {
      named(rest, 1).parents.add(table.name);
    }
    for (List<Piece> item : Piece.items(rest)) {
      int add = Piece.find(item, "add", 0);
      if (add >= 0) {
        int start = add + 1;
        while (Set.of("column", "if", "not", "exists").contains(at(item, start).word())) {
          start++;
        }
        table.add(item.subList(start, item.size()));
      }
    }
  }

  private void index(List<Piece> code) {
    int on = Piece.find(code, "on", 0);
    // A partial index makes only some rows unique.
    if (on >= 0 && at(code, 1).is("unique") && Piece.find(code, "where", on) < 0) {
      Draft table = named(code, on);
      code.stream().skip(on).filter(Piece::isGroup).findFirst().ifPresent(table::unique);
    }
  }

  /** Reads {@code SECURITY LABEL FOR sqlguard ON COLUMN t.c IS 'personal'}. */
  private void label(List<Piece> code) {
    int last = Piece.lastPart(code, 6);
    Rating rating = LABELS.get(Words.fold(at(code, last + 2).text()));
    if (at(code, 3).is("sqlguard") && at(code, 5).is("column") && last > 6 && rating != null) {
      Draft table = drafts.table(code.get(last - 2).text());
      table.label(code.get(last).text(), rating);
    }
  }

  private void comment(List<Piece> code) {
    int last = Piece.lastPart(code, 3);
    String remark = at(code, last + 2).text();
    if (at(code, 2).is("column") && last > 3) {
      drafts.table(code.get(last - 2).text()).describe(code.get(last).text(), remark);
    } else if ((at(code, 2).is("table") || at(code, 2).is("view")) && at(code, last).isName()) {
      drafts.table(code.get(last).unqualified()).comment = remark;
    }
  }
}
