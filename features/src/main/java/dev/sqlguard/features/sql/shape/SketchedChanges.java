package dev.sqlguard.features.sql.shape;

import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.RowChange;
import dev.sqlguard.features.sql.RowChange.Breadth;
import dev.sqlguard.features.sql.parse.Parsed;
import dev.sqlguard.features.sql.shape.Outline.Clause;
import dev.sqlguard.features.sql.shape.Outline.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the reach of a write that has no tree. */
final class SketchedChanges {
  private static final Set<String> AFTER_CONDITION =
      Set.of("ORDER", "LIMIT", "RETURNING", "OPTION", "OUTPUT", "WHEN");

  private final Walk walk;
  private final Outline outline;
  private final Tokens tokens;

  SketchedChanges(Walk walk) {
    this.walk = walk;
    outline = walk.outline;
    tokens = outline.tokens;
  }

  /** Widens a condition's span to all of its clause. */
  static Span conditionSpan(Outline outline, Span inside) {
    Tokens tokens = outline.tokens;
    int at = outline.indexAt(inside.start());
    while (at > 0 && !tokens.is(at, "WHERE") && !tokens.is(at, "ON")) {
      at = tokens.is(at, ")") ? tokens.partner(at) - 1 : at - 1;
    }
    int keyword = at > 0 ? at : tokens.find(0, "WHERE");
    return keyword < 0 ? inside : tokens.span(keyword + 1, conditionEnd(tokens, keyword + 1));
  }

  private static int conditionEnd(Tokens tokens, int from) {
    int end = from;
    while (end < tokens.size()
        && !tokens.is(end, ")")
        && !(AFTER_CONDITION.contains(tokens.key(end))
            && (!tokens.is(end, "WHEN") || tokens.is(from - 1, "ON")))) {
      end = tokens.next(end);
    }
    return end;
  }

  /** Adds the change that an effect stands for, if it is one of rows. */
  void change(Effect effect) {
    Operation operation = effect.operation();
    if (effect.target().isEmpty()
        || !Set.of(Operation.INSERT, Operation.UPDATE, Operation.DELETE).contains(operation)) {
      return;
    }
    Name table = effect.target().get();
    int start = outline.indexAt(effect.span().start());
    int where = tokens.find(start, "WHERE");
    int end = where < 0 ? tokens.groupEnd(start) : conditionEnd(tokens, where + 1);
    List<String> columns = new ArrayList<>();
    for (int at = start; at < end; at++) {
      boolean assigned =
          operation == Operation.UPDATE
              ? outline.clause(at) == Clause.SET && tokens.is(at + 1, "=")
              : operation == Operation.INSERT && outline.clause(at) == Clause.OTHER;
      if (assigned && outline.role(at) == Role.COLUMN) {
        columns.add(tokens.get(at).text());
      }
    }
    Breadth breadth;
    if (operation == Operation.INSERT
        || !tokens.is(start, operation.name())
        || tokens.is(0, "MERGE")
        || tokens.is(0, "INSERT")) {
      breadth =
          tokens.find(0, "VALUES") > 0 && !tokens.is(0, "MERGE")
              ? Breadth.BY_KEY
              : Breadth.BY_CONDITION;
    } else if (where < 0) {
      breadth = tokens.find(start, "JOIN") > 0 ? Breadth.BY_CONDITION : Breadth.NO_FILTER;
    } else {
      breadth = breadth(table, where, end);
    }
    walk.changes.add(
        new RowChange(
            operation,
            table,
            List.copyOf(columns),
            breadth,
            OptionalLong.empty(),
            Map.of(),
            where < 0 ? tokens.span() : tokens.span(where + 1, end)));
  }

  /** The condition often parses when the rest does not, so it is tried in a plain DELETE. */
  private Breadth breadth(Name table, int where, int end) {
    Span span = table.span();
    List<Token> plain = new ArrayList<>();
    Stream.of("DELETE", "FROM")
        .forEach(
            word ->
                plain.add(
                    new Token(Token.Kind.WORD, word, word, new Span(span.start(), span.start()))));
    plain.add(new Token(Token.Kind.QUOTED_NAME, table.name(), "", span));
    int alias = outline.indexAt(span.end() - 1) + 1;
    while (alias < where && outline.role(alias) == Role.SILENT) {
      plain.add(tokens.get(alias++));
    }
    plain.addAll(tokens.list().subList(where, end));
    Parsed parsed =
        new Parsed(
            walk.parsed.source(), new Tokens(plain), walk.parsed.dialect(), walk.parsed.deadline());
    Walk inner = new Walk(parsed, walk.dialect, List.of(), walk.catalog, walk.binds);
    try {
      new Writes(inner, new Queries(inner)).nested(parsed.tree().orElse(null), Scope.ROOT);
      Breadth breadth = inner.changes.get(inner.changes.size() - 1).breadth();
      return walk.tables.size() > 1 && breadth == Breadth.BY_KEY ? Breadth.BY_CONDITION : breadth;
    } catch (Walk.Unsupported e) {
      return Breadth.BY_CONDITION;
    }
  }
}
