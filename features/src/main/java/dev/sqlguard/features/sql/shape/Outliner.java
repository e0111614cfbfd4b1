package dev.sqlguard.features.sql.shape;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.shape.Outline.Clause;
import dev.sqlguard.features.sql.shape.Outline.Role;
import dev.sqlguard.features.text.Words;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Makes an {@link Outline} in one pass, following clauses and parentheses. */
final class Outliner {
  private static final Set<String> CONSTANTS = Set.of("NULL", "TRUE", "FALSE");
  private static final Set<String> CALLABLE = Set.of("LEFT", "RIGHT", "IF", "ISNULL", "TRUNCATE");
  private static final Set<String> QUERIES = Set.of("SELECT", "WITH", "VALUES", "TABLE");
  private static final Set<String> BEFORE_TABLE =
      Set.of(
          "IF",
          "NOT",
          "EXISTS",
          "ONLY",
          "LATERAL",
          "TABLE",
          "TABLES",
          "TEMP",
          "TEMPORARY",
          "IGNORE",
          "LOW_PRIORITY",
          "QUICK",
          "FULL",
          "VERBOSE",
          "ANALYZE",
          "CONCURRENTLY",
          "UNLOGGED");
  private static final Set<String> TABLE_VERBS =
      Set.of("TRUNCATE", "COPY", "DESCRIBE", "DESC", "VACUUM", "ANALYZE", "LOCK", "CLUSTER");
  private static final Set<String> AFTER_TABLE =
      Set.of(
          "OUTPUT",
          "USE",
          "FORCE",
          "IGNORE",
          "INDEXED",
          "OVERRIDING",
          "AT",
          "LOCK",
          "OPTION",
          "VALUE",
          "SAMPLE");
  private static final Set<String> BEFORE_COLUMN =
      Set.of("COLUMN", "ADD", "DROP", "ALTER", "MODIFY", "CHANGE", "RENAME", "EXISTS");

  /** One level of parentheses. */
  private static final class Level {
    Clause clause = Clause.OTHER;
    boolean query;
    boolean derived;
    String verb = "";
  }

  private final Tokens tokens;
  private final Outline outline;
  private final Deque<Level> outer = new ArrayDeque<>();
  private final Set<String> ctes = new HashSet<>();
  private final Set<String> outputNames = new HashSet<>();
  private Level level = new Level();
  private boolean wantTable;

  private Outliner(Tokens tokens) {
    this.tokens = tokens;
    outline = new Outline(tokens);
    level.query = tokens.is(0, "FROM") || tokens.is(0, "SHOW");
  }

  static Outline of(Tokens tokens, List<Effect> effects, Catalog catalog) {
    Outliner outliner = new Outliner(tokens);
    for (int at = 0; at < tokens.size(); ) {
      int next = outliner.read(at);
      for (; at < Math.min(next, tokens.size()); at++) {
        outliner.outline.place(at, outliner.level.clause);
      }
    }
    Revision.apply(outliner.outline, outliner.outputNames, effects, catalog);
    return outliner.outline;
  }

  /** Reads from {@code at}; returns the next index to read. */
  private int read(int at) {
    Token token = tokens.get(at);
    if (token.isName()) {
      return name(at);
    }
    boolean wanted = wantTable;
    wantTable = false;
    switch (token.kind()) {
      case SYMBOL -> {
        return symbol(at, wanted);
      }
      case VARIABLE, BROKEN -> outline.set(at, Role.OBJECT);
      default -> outline.set(at, Role.VALUE);
    }
    boolean signed = tokens.is(at - 1, "-") && token.kind() == Token.Kind.NUMBER;
    if (signed && !endsExpression(at - 2)) {
      outline.set(at - 1, Role.SILENT);
    }
    return at + 1;
  }

  private int symbol(int at, boolean wanted) {
    if (tokens.is(at, "(")) {
      Level inner = new Level();
      boolean joins =
          wanted && level.clause == Clause.FROM && !QUERIES.contains(tokens.key(at + 1));
      boolean call = outline.role(at - 1) == Role.FUNCTION;
      inner.derived = level.clause == Clause.FROM && (wanted || call);
      inner.clause =
          joins
              ? Clause.FROM
              : level.clause == Clause.FROM || level.clause == Clause.WITH
                  ? Clause.OTHER
                  : level.clause;
      inner.query = joins;
      wantTable = joins;
      outer.push(level);
      level = inner;
    } else if (tokens.is(at, ")") && !outer.isEmpty()) {
      boolean derived = level.derived;
      level = outer.pop();
      return derived ? alias(at + 1, "") : at + 1;
    } else if (tokens.is(at, ",") && level.query && level.clause == Clause.ON) {
      level.clause = Clause.FROM;
      wantTable = true;
    } else if (tokens.is(at, ",")) {
      wantTable = level.clause == Clause.FROM;
    }
    return at + 1;
  }

  private int name(int at) {
    String key = tokens.key(at);
    boolean dotted = tokens.is(at - 1, ".") || tokens.is(at + 1, ".");
    boolean reserved = Keywords.reserved(key) && !dotted;
    boolean call = tokens.is(at + 1, "(");
    if (wantTable && BEFORE_TABLE.contains(key) && !dotted && at + 1 < tokens.size()) {
      outline.set(at, Role.KEYWORD);
    } else if (wantTable && !reserved && !key.equals("STDIN") && !key.equals("STDOUT")) {
      wantTable = false;
      return table(at);
    } else if (level.clause == Clause.WITH && !reserved && declaresCte(at)) {
      ctes.add(Words.fold(tokens.get(at).text()));
      outline.set(at, Role.CTE);
      return call ? silence(at + 1, tokens.next(at + 1)) : at + 1;
    } else if (declaresOutput(at, reserved)) {
      int name = key.equals("AS") ? at + 1 : at;
      outputNames.add(Words.fold(tokens.get(name).text()));
      return silence(at, name + 1);
    } else if (tokens.is(at + 1, ".")) {
      return silence(at, at + 2);
    } else if (CONSTANTS.contains(key) && !dotted) {
      outline.set(at, Role.VALUE);
    } else if (call && (reserved ? CALLABLE.contains(key) : isCall(at))) {
      outline.set(at, Role.FUNCTION);
    } else if (reserved
        || at == 0
        || (!dotted && (Keywords.soft(key) || tokens.is(at - 1, "::")))) {
      outline.set(at, Role.KEYWORD);
      keyword(at, key);
    } else {
      boolean column =
          level.query
              || !outer.isEmpty()
              || level.clause == Clause.WHERE
              || (tokens.is(0, "ALTER", "TABLE") && BEFORE_COLUMN.contains(tokens.key(at - 1)));
      outline.set(at, column ? Role.COLUMN : Role.OBJECT);
    }
    return at + 1;
  }

  private boolean isCall(int at) {
    return !Set.of("KEY", "CONFLICT", "FILTER", "OPTIONS", "SETS").contains(tokens.key(at))
        && at > 0;
  }

  private void keyword(int at, String key) {
    String before = tokens.key(at - 1);
    boolean grants = tokens.is(0, "GRANT") || tokens.is(0, "REVOKE");
    wantTable = false;
    switch (key) {
      case "WITH" -> enter(tokens.is(at + 1, "RECURSIVE") || declaresCte(at + 1), Clause.WITH);
      case "SELECT", "RETURNING", "OUTPUT" -> {
        boolean starts = !grants && (!key.equals("OUTPUT") || !level.verb.isEmpty());
        level.query |= starts;
        enter(starts, Clause.SELECT);
      }
      case "UPDATE", "DELETE", "MERGE", "INSERT", "REPLACE" -> {
        if (!grants
            && !Set.of("FOR", "DO", "KEY", "ON", "THEN", "OR", "AFTER", "BEFORE", "*")
                .contains(before)) {
          level.query = true;
          level.verb = key;
          tables(key.equals("UPDATE") || key.equals("DELETE") ? Clause.FROM : Clause.OTHER);
        } else if (before.equals("OR") && tokens.is(at - 2, "UPDATE")) {
          tables(Clause.FROM);
        } else {
          enter(before.equals("KEY"), Clause.SET);
        }
      }
      case "FROM" -> {
        boolean compares = before.equals("DISTINCT") && !tokens.is(at - 2, "SELECT");
        if (level.query && !compares) {
          tables(Clause.FROM);
        }
      }
      case "JOIN", "APPLY", "STRAIGHT_JOIN" -> {
        if (!before.equals("SELECT")) {
          tables(Clause.FROM);
        }
      }
      case "USING" -> {
        boolean columns = tokens.is(at + 1, "(") && !QUERIES.contains(tokens.key(at + 2));
        if ((level.verb.equals("DELETE") || level.verb.equals("MERGE")) && !columns) {
          tables(Clause.FROM);
        }
      }
      case "INTO", "REFERENCES" -> {
        if (!grants) {
          tables(Clause.OTHER);
        }
      }
      case "TABLE", "VIEW" -> {
        if (!tokens.is(0, "SHOW", "TABLE")) {
          tables(tokens.is(0, "DROP") ? Clause.FROM : Clause.OTHER);
        }
      }
      case "ON" -> {
        boolean object =
            !level.query
                && outer.isEmpty()
                && (grants || tokens.is(0, "CREATE") || tokens.is(0, "DROP"));
        wantTable =
            object
                && !Set.of("SCHEMA", "DATABASE", "FUNCTION", "SEQUENCE", "COMMIT")
                    .contains(tokens.key(at + 1));
        boolean joins =
            level.clause == Clause.FROM
                && !tokens.is(at + 1, "CONFLICT")
                && !tokens.is(at + 1, "DUPLICATE");
        enter(!before.equals("DISTINCT"), joins ? Clause.ON : Clause.OTHER);
      }
      case "WHERE", "HAVING", "QUALIFY" -> level.clause = Clause.WHERE;
      case "SET", "VALUES" -> level.clause = Clause.SET;
      case "LIMIT", "OFFSET", "FETCH" -> level.clause = Clause.PAGING;
      case "GROUP", "ORDER", "WINDOW", "UNION", "INTERSECT", "FOR", "TO" ->
          enter(level.query && !before.equals("WITHIN"), Clause.OTHER);
      case "WHEN" -> enter(level.verb.equals("MERGE") && level.clause == Clause.ON, Clause.OTHER);
      default -> {
        if (at == 0 && TABLE_VERBS.contains(key)) {
          tables(key.equals("TRUNCATE") ? Clause.FROM : Clause.OTHER);
        }
      }
    }
  }

  private void enter(boolean condition, Clause clause) {
    level.clause = condition ? clause : level.clause;
  }

  private void tables(Clause clause) {
    level.clause = clause;
    wantTable = true;
  }

  private int table(int first) {
    int last = outline.markTable(first);
    String name = tokens.get(last).text();
    boolean hinted = tokens.is(last + 2, "NOLOCK");
    if (tokens.is(last + 1, "(") && level.clause == Clause.FROM && !hinted) {
      outline.set(last, Role.FUNCTION);
      return last + 1;
    }
    if (first == last && ctes.contains(Words.fold(name))) {
      outline.set(last, Role.CTE);
      name = "";
    } else if (first < last
        && outline.aliased(tokens.get(first).text()).isPresent()
        && tokens.is(first - 1, ",")) {
      // BigQuery: FROM t, t.items
      silence(first, last);
      outline.set(last, Role.COLUMN);
    }
    return level.query ? alias(last + 1, name) : last + 1;
  }

  private int alias(int at, String table) {
    int name = tokens.is(at, "AS") ? at + 1 : at;
    String key = tokens.key(name);
    if (!tokens.get(name).isName()
        || Keywords.reserved(key)
        || (name == at && AFTER_TABLE.contains(key))) {
      return at;
    }
    outline.alias(tokens.get(name).text(), table);
    boolean renames = tokens.is(name + 1, "(") && level.clause == Clause.FROM;
    return silence(at, renames ? tokens.next(name + 1) : name + 1);
  }

  private boolean declaresCte(int at) {
    int as = tokens.is(at + 1, "(") ? tokens.next(at + 1) : at + 1;
    return tokens.get(at).isName()
        && tokens.is(as, "AS")
        && Set.of("(", "NOT", "MATERIALIZED").contains(tokens.key(as + 1));
  }

  /** Whether a select-list alias, with or without AS, starts here. */
  private boolean declaresOutput(int at, boolean reserved) {
    if (level.clause != Clause.SELECT || !level.query) {
      return false;
    }
    if (tokens.is(at, "AS")) {
      return !tokens.is(at - 1, "SELECT");
    }
    boolean last =
        tokens.is(at + 1, ",")
            || tokens.is(at + 1, ")")
            || at + 1 == tokens.size()
            || Set.of("FROM", "INTO", "UNION").contains(tokens.key(at + 1));
    boolean prefix =
        tokens.is(at - 2, "TOP")
            || tokens.is(at - 2, "INTERVAL")
            || (tokens.is(at - 1, ")")
                && Set.of("TOP", "ON").contains(tokens.key(tokens.partner(at - 1) - 1)));
    return !reserved && last && !prefix && !tokens.is(at - 1, "*") && endsExpression(at - 1);
  }

  private boolean endsExpression(int at) {
    return outline.role(at) == Role.COLUMN
        || outline.role(at) == Role.VALUE
        || tokens.is(at, ")")
        || tokens.is(at, "]")
        || tokens.is(at, "END")
        || tokens.is(at - 1, "::")
        || (outline.role(at) == Role.KEYWORD && !Keywords.reserved(tokens.key(at)));
  }

  private int silence(int from, int to) {
    for (int at = from; at < to; at++) {
      outline.set(at, Role.SILENT);
    }
    return to;
  }
}
