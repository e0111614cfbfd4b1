package dev.sqlguard.features.catalog;

import static dev.sqlguard.features.catalog.Piece.at;

import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads the CREATE, ALTER and COMMENT statements of a schema. */
final class Ddl {
  private static final Set<String> OBJECTS =
      Set.of(
          "table",
          "view",
          "index",
          "trigger",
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
  private static final Set<String> EVENTS = Set.of("insert", "update", "delete", "truncate");
  private static final Set<String> NOT_TARGETS =
      Set.of("on", "of", "or", "as", "set", "for", "begin");
  private static final int LONGEST_HEAD = 24;

  private record Pending(Draft table, Set<String> events, List<String> changes, String function) {}

  private final String text;
  private final Drafts drafts;
  private final Map<String, List<String>> functions = new HashMap<>();
  private final List<Pending> triggers = new ArrayList<>();

  Ddl(String text, Drafts drafts) {
    this.text = text;
    this.drafts = drafts;
  }

  static boolean starts(List<Piece> pieces, int index) {
    Piece next = at(pieces, index + 1);
    return switch (pieces.get(index).word()) {
      case "create", "alter", "drop" -> object(pieces, index) >= 0 && !next.is(",");
      case "comment" -> next.is("on");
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
      if (piece.is(";") && !body) {
        return at(pieces, i + 1).kind() == Piece.Kind.COMMENT ? i + 2 : i + 1;
      }
      boolean opens =
          piece.is("create")
              || piece.is("comment")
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
    int object = object(code, 0);
    if (object < 0 || at(code, 0).is("drop") || at(code, 0).is("insert")) {
      return;
    }
    int name = nameAfter(code, object);
    if (!at(code, name).isName()) {
      return;
    }
    String unqualified = code.get(name).unqualified();
    List<Piece> rest = code.subList(name + 1, code.size());
    switch (code.get(0).word() + " " + code.get(object).word()) {
      case "create table" -> table(drafts.table(unqualified), rest, statement, commentAbove);
      case "create view" -> view(drafts.table(unqualified), rest);
      case "alter table" -> alter(drafts.table(unqualified), rest);
      case "create index" -> index(code);
      case "create trigger" -> trigger(rest);
      case "create function", "create procedure" ->
          functions.put(Words.fold(unqualified), written(rest));
      default -> {}
    }
  }

  /** Gives each trigger the writes of its function, which may be defined after it. */
  void linkTriggers() {
    for (Pending trigger : triggers) {
      List<String> changes = functions.getOrDefault(trigger.function(), trigger.changes());
      trigger.table().triggers.add(new Table.Trigger(trigger.events(), changes));
    }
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

  private static void table(Draft table, List<Piece> rest, List<Piece> statement, String above) {
    List<String> remarks = new ArrayList<>(List.of(above));
    if (at(rest, 0).isGroup()) {
      List<Piece> body = rest.get(0).inside();
      boolean headed = at(body, 0).kind() == Piece.Kind.COMMENT;
      remarks.add(headed ? body.get(0).text() : "");
      // Line ends inside DDL separate nothing, even when there is only one column.
      List<Piece> items = new ArrayList<>(body.subList(headed ? 1 : 0, body.size()));
      items.add(Piece.of(Piece.Kind.SYMBOL, ",", 0, 0));
      table.define(items);
    }
    table.partial |= Piece.find(rest, "inherits", 0) >= 0;
    for (int i = 0; i < statement.size(); i++) {
      Piece piece = statement.get(i);
      boolean trailing = piece.kind() == Piece.Kind.COMMENT && !at(statement, i - 1).endsLine();
      if (trailing || piece.kind() == Piece.Kind.STRING) {
        remarks.add(piece.text());
      }
    }
    table.comment = String.join(" ", remarks).strip();
  }

  private void view(Draft view, List<Piece> rest) {
    if (at(rest, 0).isGroup()) {
      view.define(rest.get(0).inside());
    }
    int as = Piece.find(rest, "as", 0);
    int last = rest.size() - (at(rest, rest.size() - 1).is(";") ? 2 : 1);
    if (as >= 0 && as < last) {
      view.viewSql = text.substring(rest.get(as + 1).start(), rest.get(last).end());
    }
  }

  private static void alter(Draft table, List<Piece> rest) {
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
      Draft table = drafts.table(at(code, nameAfter(code, on)).unqualified());
      code.stream().skip(on).filter(Piece::isGroup).findFirst().ifPresent(table::unique);
    }
  }

  private void trigger(List<Piece> rest) {
    int on = Piece.find(rest, "on", 0);
    if (on < 0) {
      return;
    }
    int body = on;
    while (body < rest.size()
        && !Set.of("each", "as", "begin", "execute").contains(rest.get(body).word())) {
      body++;
    }
    Set<String> events = new HashSet<>();
    rest.subList(0, body).stream().map(Piece::word).filter(EVENTS::contains).forEach(events::add);
    int execute = Piece.find(rest, "execute", on);
    triggers.add(
        new Pending(
            drafts.table(at(rest, nameAfter(rest, on)).unqualified()),
            Set.copyOf(events),
            written(rest.subList(body, rest.size())),
            execute < 0 ? "" : Words.fold(at(rest, nameAfter(rest, execute + 1)).text())));
  }

  private static List<String> written(List<Piece> body) {
    Set<String> tables = new LinkedHashSet<>();
    for (int i = 0; i < body.size(); i++) {
      if (EVENTS.contains(body.get(i).word())) {
        Piece next = at(body, i + 1);
        boolean skip = next.is("into") || next.is("from") || next.is("table");
        Piece target = at(body, nameAfter(body, skip ? i + 1 : i));
        if (target.isName() && !NOT_TARGETS.contains(target.word())) {
          tables.add(target.unqualified());
        }
      }
    }
    return List.copyOf(tables);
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
