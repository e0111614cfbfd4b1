package dev.sqlguard.features.sql.shape;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Effect.ObjectKind;
import dev.sqlguard.features.sql.shape.Outline.Clause;
import dev.sqlguard.features.sql.shape.Outline.Role;
import dev.sqlguard.features.text.Words;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Corrects an outline with what is known only at its end: late aliases, and the tables' columns.
 */
final class Revision {
  private static final Set<ObjectKind> RELATIONS =
      Set.of(ObjectKind.TABLE, ObjectKind.TEMPORARY_TABLE, ObjectKind.VIEW);
  private static final Set<String> AFTER_COLUMN =
      Set.of("=", ",", "IN", "FROM", "IS", "LIKE", "<>");

  private Revision() {}

  static void apply(
      Outline outline, Set<String> outputNames, List<Effect> effects, Catalog catalog) {
    for (Effect effect : effects) {
      effect
          .target()
          .filter(name -> RELATIONS.contains(effect.kind()))
          .map(name -> outline.indexAt(name.span().start()))
          .filter(first -> outline.role(first) == Role.OBJECT)
          .ifPresent(outline::markTable);
    }
    Set<String> columns = tables(outline, catalog);
    for (int at = 0; at < outline.tokens.size(); at++) {
      Token token = outline.tokens.get(at);
      if (outline.role(at) == Role.KEYWORD && !Keywords.reserved(token.key())) {
        if (standsAsColumn(outline, at, columns.contains(Words.fold(token.text())))) {
          outline.set(at, Role.COLUMN);
        }
      } else if (outline.role(at) == Role.COLUMN && outline.clause(at) == Clause.OTHER) {
        String name = Words.fold(token.text());
        if (outputNames.contains(name) && !columns.contains(name)) {
          outline.set(at, Role.ALIAS);
        }
      }
    }
  }

  /** Tells aliases from tables after UPDATE and DELETE; returns the columns of the real ones. */
  private static Set<String> tables(Outline outline, Catalog catalog) {
    Tokens tokens = outline.tokens;
    Set<String> tables = new HashSet<>();
    Set<String> columns = new HashSet<>();
    for (int at = 0; at < tokens.size(); at++) {
      if (outline.role(at) != Role.TABLE) {
        continue;
      }
      String text = tokens.get(at).text();
      boolean target = tokens.is(at - 1, "UPDATE") || tokens.is(at - 1, "DELETE");
      if (target
          && outline.aliased(text).filter(real -> !real.equalsIgnoreCase(text)).isPresent()) {
        outline.set(at, Role.ALIAS);
      } else if (tables.add(Words.fold(text))) {
        columns.addAll(catalog.columns(text).keySet());
      }
    }
    return columns;
  }

  /** Whether a word such as {@code date} or {@code password} is a column here. */
  private static boolean standsAsColumn(Outline outline, int at, boolean listed) {
    Tokens tokens = outline.tokens;
    boolean typed =
        tokens.is(at - 1, "::")
            || tokens.is(at - 1, "AS")
            || outline.role(at - 1) == Role.VALUE
            || outline.role(at + 1) == Role.VALUE;
    if (typed || tokens.is(at + 1, "KEY")) {
      return false;
    }
    boolean inQuery = outline.clause(at) != Clause.OTHER || tokens.is(at - 1, "COLUMN");
    if (listed) {
      return inQuery || tokens.is(at - 1, "(") || tokens.is(at - 1, ",");
    }
    boolean extracted =
        tokens.is(at - 1, "(") && outline.role(at - 2) == Role.FUNCTION && !tokens.is(at + 1, ")");
    return inQuery && !extracted && AFTER_COLUMN.contains(tokens.key(at + 1));
  }
}
