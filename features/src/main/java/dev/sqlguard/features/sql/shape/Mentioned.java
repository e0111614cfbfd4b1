package dev.sqlguard.features.sql.shape;

import dev.sqlguard.features.catalog.Definition;
import dev.sqlguard.features.catalog.Table;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.code.Body;
import dev.sqlguard.features.sql.code.Callees;
import dev.sqlguard.features.text.Words;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** For code too deep or too large to follow: any sensitive column that it names may come out. */
final class Mentioned {
  private Mentioned() {}

  static Relation relation(Body top, Span span, Walk walk) {
    Set<Object> seen = new HashSet<>();
    Set<String> tables = new LinkedHashSet<>();
    Set<String> words = new HashSet<>();
    Deque<Body> pending = new ArrayDeque<>(List.of(top));
    while (!pending.isEmpty()) {
      walk.parsed.deadline().check();
      for (Body.Piece piece : pending.poll().pieces()) {
        Tokens tokens = piece.tokens();
        for (int at = 0; at < tokens.size(); at++) {
          if (!tokens.is(at - 1, "(", "*")) {
            words.add(Words.fold(tokens.get(at).text()));
          }
        }
        for (Definition relation : Callees.relations(tokens, walk.catalog)) {
          tables.add(relation.name());
          if (seen.add(relation)) {
            pending.add(Body.ofView(relation.query(), top.dialect()));
          }
        }
        Callees.calls(tokens, walk.dialect, walk.catalog).stream()
            .flatMap(call -> call.routines().stream())
            .filter(seen::add)
            .forEach(routine -> pending.add(Body.of(routine, top.dialect())));
      }
    }
    Set<Origin> carried = new LinkedHashSet<>();
    for (String table : tables) {
      walk.tables.add(new Name(List.of(), table, span));
      for (Table.Column column : walk.catalog.table(table).map(Table::columns).orElse(List.of())) {
        if (column.rating().sensitive()
            && (words.contains("*") || words.contains(Words.fold(column.name())))) {
          carried.add(new Origin(table, column.name(), column.rating()));
        }
      }
    }
    Field any = new Field("*", carried, null, Bounds.NONE, false, span);
    return new Relation(List.of(any), Bounds.NONE, Bounds.NONE, Set.of());
  }
}
