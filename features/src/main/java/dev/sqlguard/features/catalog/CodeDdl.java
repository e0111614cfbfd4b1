package dev.sqlguard.features.catalog;

import static dev.sqlguard.features.catalog.Piece.at;

import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads the DDL of what holds code: routines, triggers and rules. */
final class CodeDdl {
  private static final Set<String> EVENTS = Set.of("insert", "update", "delete", "truncate");
  private static final Set<String> MODES = Set.of("in", "out", "inout", "variadic");
  private static final Set<String> NO_BLOCK = Set.of("if", "loop", "while", "repeat", "for");
  private static final Set<String> BODY_STARTS =
      Set.of(
          "as", "begin", "return", "select", "insert", "update", "delete", "replace", "call", "if",
          "execute", "with");

  private final String text;

  CodeDdl(String text) {
    this.text = text;
  }

  /** Reads what follows the routine's name. */
  Routine routine(String schema, String name, List<Piece> rest) {
    List<String> parameters = new ArrayList<>();
    List<String> columns = new ArrayList<>();
    for (List<Piece> item : Piece.items(Piece.code(at(rest, 0).inside()))) {
      int first = MODES.contains(at(item, 0).word()) ? 1 : 0;
      if (at(item, first + 1).isName()) {
        (at(item, 0).word().endsWith("out") ? columns : parameters).add(at(item, first).text());
      }
    }
    int start = bodyStart(rest, 0);
    Piece quoted = at(rest, start).is("as") ? at(rest, start + 1) : Piece.END;
    // After a quoted body more attributes may follow.
    List<Piece> head = quoted.holdsText() ? rest : rest.subList(0, start);
    int returns = Piece.find(head, "returns", 0);
    boolean set = at(head, returns + 1).is("setof");
    Piece type = returns < 0 ? Piece.END : at(head, Piece.lastPart(head, returns + (set ? 2 : 1)));
    if (type.is("table")) {
      columns.addAll(at(head, returns + 2).names());
    }
    int language = Piece.find(head, "language", 0);
    return new Routine(
        schema,
        name,
        List.copyOf(parameters),
        Words.fold(type.text()),
        List.copyOf(columns),
        set || type.is("table"),
        language < 0 ? "" : Words.fold(at(head, language + 1).text()),
        Piece.find(head, "immutable", 0) >= 0,
        body(rest, start));
  }

  /** Reads what follows the trigger's name, given where its ON stands. */
  Table.Trigger trigger(List<Piece> rest, int on) {
    int each = Piece.find(rest, "each", on);
    int start = on + 2;
    // SQL Server lists its events after the table.
    while (start < rest.size()
        && start != each
        && !Set.of("as", "begin", "execute", "when").contains(rest.get(start).word())) {
      start++;
    }
    List<Piece> head = rest.subList(0, Math.min(start, rest.size()));
    Set<String> events = new HashSet<>();
    head.stream().map(Piece::word).filter(EVENTS::contains).forEach(events::add);
    List<String> columns = new ArrayList<>();
    int update = Piece.find(head, "update", 0);
    if (update >= 0 && at(head, update + 1).is("of")) {
      int column = update;
      do {
        column += 2;
        columns.add(at(head, column).text());
      } while (at(head, column + 1).is(","));
    }
    if (start == each) {
      start += Set.of("follows", "precedes").contains(at(rest, each + 2).word()) ? 4 : 2;
    }
    String condition = "";
    if (at(rest, start).is("when")) {
      int begin = Piece.find(rest, "begin", start);
      int end = begin < 0 ? start + 2 : begin;
      condition = between(rest, start + 1, end);
      start = end;
    }
    boolean calls =
        at(rest, start).is("execute")
            && Set.of("function", "procedure").contains(at(rest, start + 1).word());
    String body =
        calls
            ? "PERFORM " + between(rest, start + 2, Piece.lastPart(rest, start + 2) + 1) + "()"
            : body(rest, start);
    return new Table.Trigger(
        Set.copyOf(events),
        List.copyOf(columns),
        Piece.find(head, "instead", 0) >= 0,
        Table.Trigger.guarded(condition, body));
  }

  /** Reads {@code AS ON event TO table [WHERE condition] DO [ALSO | INSTEAD] actions}. */
  Table.Trigger rule(List<Piece> rest) {
    int does = Piece.find(rest, "do", 0);
    int where = Piece.find(rest, "where", 0);
    boolean instead = at(rest, does + 1).is("instead");
    int start = does + (instead || at(rest, does + 1).is("also") ? 2 : 1);
    int end = Piece.find(rest, ";", start);
    String body = does < 0 ? "" : between(rest, start, end < 0 ? rest.size() : end);
    return new Table.Trigger(
        Set.of(at(rest, 2).word()),
        List.of(),
        instead,
        Table.Trigger.guarded(where < 0 ? "" : between(rest, where + 1, does), body));
  }

  private static int bodyStart(List<Piece> rest, int from) {
    int start = from;
    while (start < rest.size() && !BODY_STARTS.contains(rest.get(start).word())) {
      start++;
    }
    return start;
  }

  private String body(List<Piece> rest, int start) {
    if (at(rest, start).is("as")) {
      Piece quoted = at(rest, start + 1);
      if (quoted.kind() == Piece.Kind.STRING) {
        return quoted.text().replace("''", "'");
      }
      return quoted.holdsText() ? quoted.text() : between(rest, start + 1, rest.size());
    }
    int depth = 0;
    for (int i = start; i < rest.size(); i++) {
      Piece piece = rest.get(i);
      boolean closing = at(rest, i - 1).is("end");
      if (piece.is("begin") || (!closing && (piece.is("case") || (i == start && piece.is("if"))))) {
        depth++;
      } else if (piece.is("end") && !NO_BLOCK.contains(at(rest, i + 1).word())) {
        depth--;
      } else if (depth <= 0 && (piece.is(";") || piece.is("$$"))) {
        return between(rest, start, i);
      }
      if (depth == 0 && piece.is("end") && at(rest, start).is("begin")) {
        return between(rest, start, i + 1);
      }
    }
    // A block that does not close was cut short. A lone IF runs to the statement's end.
    return depth > (at(rest, start).is("if") ? 1 : 0) ? "" : between(rest, start, rest.size());
  }

  private String between(List<Piece> pieces, int from, int to) {
    return from >= to || to > pieces.size()
        ? ""
        : text.substring(pieces.get(from).start(), pieces.get(to - 1).end());
  }
}
