package dev.sqlguard.features.sql.effect;

import com.google.common.base.Ascii;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Effect.ObjectKind;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.text.WordList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Tells function calls from the other things that stand before a parenthesis, and judges them. */
final class Calls {
  /** The keyword of every effect that a call causes. */
  private static final String KEYWORD = "FUNCTION";

  private static final String BEFORE_NAME = "the function ";
  private static final String AFTER_NAME = " is not a known built-in";

  private static final Set<String> SYNTAX = WordList.words(Calls.class, "syntax-words.txt");
  private static final Set<String> CLAUSES = WordList.words(Calls.class, "clause-words.txt");
  private static final Set<String> BEFORE_OPERAND =
      Set.of(
          "SELECT", "FROM", "JOIN", "WHERE", "AND", "OR", "THEN", "ELSE", ",", "(", "=", "+", "-",
          "||");
  private static final Set<String> METHODS = WordList.words(Calls.class, "methods.txt");
  private static final Set<String> BUILT_IN_SCHEMAS =
      Set.of("pg_catalog", "information_schema", "sys", "safe", "net", "hll_count", "sysibm");
  private static final Set<String> FIELDS = WordList.words(Calls.class, "fields.txt");
  private static final Set<String> BEFORE_EXPRESSION = Set.of("ON", "TOP", "OPERATOR");
  private static final Set<String> NO_CALL_AFTER = Set.of("AS", "::", "INTO", "REFERENCES");
  private static final Set<String> SEQUENCE_CALLS = Set.of("nextval", "setval");
  private static final Set<String> DATA_FILES =
      Set.of("csv", "tsv", "parquet", "json", "jsonl", "gz");

  private final Scan scan;
  private final Tokens tokens;
  private final BitSet labels;

  Calls(Scan scan, BitSet labels) {
    this.scan = scan;
    tokens = scan.tokens;
    this.labels = labels;
  }

  /** Whether the effect comes from evaluating an expression, rather than from a clause. */
  static boolean isCall(Effect effect) {
    return List.of(KEYWORD, "NEXT VALUE FOR", ":=").contains(effect.keyword());
  }

  /** The name, as written, of the function whose call is unknown for want of its definition. */
  static Optional<String> unknownFunction(Effect effect) {
    String detail = effect.detail();
    return effect.keyword().equals(KEYWORD)
            && effect.operation() == Operation.UNKNOWN
            && detail.startsWith(BEFORE_NAME)
            && detail.endsWith(AFTER_NAME)
        ? Optional.of(detail.substring(BEFORE_NAME.length(), detail.length() - AFTER_NAME.length()))
        : Optional.empty();
  }

  /** Adds the effect of the call whose name ends at {@code at}, if there is one. */
  void check(int at) {
    Token token = tokens.get(at);
    if (token.kind() == Token.Kind.STRING) {
      checkFile(at);
      if (token.text().equalsIgnoreCase("pragma_optimize") && !tokens.is(at - 1, "=")) {
        checkBare(at);
      }
    } else if (!token.isName() && token.kind() != Token.Kind.PLACEHOLDER) {
      return;
    } else if (tokens.is(at + 1, "(") && !tokens.is(at + 2, "+", ")")) {
      checkCall(at);
    } else if (tokens.is(at - 1, ".") || token.text().regionMatches(true, 0, "pragma_", 0, 7)) {
      checkBare(at);
    }
  }

  private void checkCall(int at) {
    Token token = tokens.get(at);
    int start = at;
    while (tokens.is(start - 1, ".") && tokens.get(start - 2).isName() && start > at - 8) {
      start -= 2;
    }
    boolean qualified = tokens.is(at - 1, ".");
    if (token.is("IDENTIFIER") && scan.dialect == Dialect.SNOWFLAKE) {
      add(Operation.UNKNOWN, "the name in IDENTIFIER is not in view", at, at);
      return;
    }
    if ((!qualified && isSyntax(at)) || NO_CALL_AFTER.contains(key(start - 1))) {
      return;
    }
    String name = Ascii.toLowerCase(token.text());
    Optional<Operation> known = Functions.effect(name, scan.functions);
    if (name.equals("last_insert_id") && !tokens.is(at + 2, ")")) {
      known = Optional.of(Operation.SETTING);
    }
    if (known.isPresent()) {
      boolean file = known.get() == Operation.FILE_ACCESS || known.get() == Operation.EXPORT;
      boolean named = file && tokens.get(at + 2).kind() == Token.Kind.STRING;
      add(known.get(), named ? tokens.get(at + 2).text() : token.text(), start, at);
      reach(at, name);
    } else if (!isHarmless(at, name, qualified) && (qualified || !isAlias(at))) {
      String written = scan.words(start, at + 1).replace(" . ", ".");
      add(Operation.UNKNOWN, BEFORE_NAME + written + AFTER_NAME, start, at);
    }
  }

  private boolean isSyntax(int at) {
    String word = tokens.key(at);
    return (SYNTAX.contains(word)
            && !(CLAUSES.contains(word) && BEFORE_OPERAND.contains(key(at - 1))))
        || (word.equals("HINT") && tokens.is(at - 1, "USE"));
  }

  /** Adds what a function reaches through a name in its first argument. */
  private void reach(int at, String function) {
    Token argument = tokens.get(at + 2);
    if (argument.kind() != Token.Kind.STRING) {
      return;
    }
    if (function.equals("set_config") && argument.text().equalsIgnoreCase("search_path")) {
      Sessions.searchPath(scan, at + 4);
    } else if (SEQUENCE_CALLS.contains(function) && argument.text().contains(".")) {
      scan.add(
          Operation.SIDE_EFFECT,
          ObjectKind.OTHER,
          Optional.of(Scan.spelled(argument)),
          KEYWORD,
          function);
    }
  }

  private boolean isHarmless(int at, String name, boolean qualified) {
    Token token = tokens.get(at);
    if (token.kind() == Token.Kind.QUOTED_NAME
        && scan.dialect == Dialect.POSTGRESQL
        && !token.text().equals(name)) {
      return false;
    }
    if (!qualified) {
      // A name after a placeholder is a table hint or a list of columns, unless the mark is an
      // operator.
      return Functions.isHarmless(name, scan.functions)
          || (token.kind() == Token.Kind.PLACEHOLDER && scan.dialect == Dialect.SQLSERVER);
    }
    String schema = Ascii.toLowerCase(tokens.get(at - 2).text());
    return (BUILT_IN_SCHEMAS.contains(schema) && Functions.isHarmless(name, scan.functions))
        || Functions.isHarmless(schema + "." + name, scan.functions)
        || (scan.mayBe(Dialect.SQLSERVER) && METHODS.contains(token.text()))
        || isHint(at);
  }

  /** Whether the name is an alias with its columns, or a table with its hints. */
  private boolean isAlias(int at) {
    if (isHint(at) || key(at - 1).equals("ORDINALITY")) {
      return true;
    }
    if (tokens.is(at - 1, ")")) {
      return !BEFORE_EXPRESSION.contains(tokens.key(tokens.partner(at - 1) - 1));
    }
    int table = at - 1;
    if (!tokens.get(table).isName() || SYNTAX.contains(key(table))) {
      return false;
    }
    while (tokens.is(table - 1, ".") && table > at - 8) {
      table -= 2;
    }
    return key(table - 1).equals("FROM") || key(table - 1).equals("JOIN");
  }

  private boolean isHint(int at) {
    return scan.mayBe(Dialect.SQLSERVER) && tokens.is(at + 2, "NOLOCK", ")");
  }

  /**
   * PostgreSQL calls {@code f(x)} for {@code (x).f}; Oracle and Snowflake have {@code s.NEXTVAL}.
   */
  private void checkBare(int at) {
    String name = Ascii.toLowerCase(tokens.get(at).text());
    if (name.equals("nextval") || (name.equals("pragma_optimize") && scan.mayBe(Dialect.SQLITE))) {
      add(Operation.SIDE_EFFECT, name, at, at);
    } else if (scan.mayBe(Dialect.POSTGRESQL) && tokens.is(at - 1, ".")) {
      Optional<Operation> known = Functions.effect(name, Dialect.POSTGRESQL);
      if (known.isPresent()) {
        add(known.get(), name, at, at);
      } else if (followsParentheses(at)
          && !FIELDS.contains(name)
          && !Functions.isHarmless(name, scan.functions)) {
        add(Operation.UNKNOWN, name + " may be a function rather than a field", at, at);
      }
    }
  }

  private boolean followsParentheses(int at) {
    if (!tokens.is(at - 2, ")")) {
      return false;
    }
    // In other engines a field may follow a call; PostgreSQL wants parentheses first.
    int open = tokens.partner(at - 2);
    return !tokens.get(open - 1).isName()
        || SYNTAX.contains(tokens.key(open - 1))
        || scan.dialect == Dialect.POSTGRESQL;
  }

  /** DuckDB reads a file that is named in place of a table. */
  private void checkFile(int at) {
    if (scan.dialect == Dialect.UNKNOWN
        && (tokens.is(at - 1, "FROM") || tokens.is(at - 1, "JOIN"))) {
      String path = tokens.get(at).text();
      if (DATA_FILES.contains(Ascii.toLowerCase(path.substring(path.lastIndexOf('.') + 1)))) {
        scan.add(Operation.FILE_ACCESS, "FROM", path, tokens.get(at).span());
      }
    }
  }

  private String key(int at) {
    return at >= 0 && labels.get(at) ? "" : tokens.key(at);
  }

  private void add(Operation operation, String detail, int start, int last) {
    int end = tokens.is(last + 1, "(") ? tokens.next(last + 1) : last + 1;
    scan.add(operation, KEYWORD, detail, tokens.span(start, end));
  }
}
