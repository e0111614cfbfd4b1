package dev.sqlguard.features.sql.shape;

import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.request.Binds;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.text.Words;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What each token of a statement is, judged from its neighbours. It needs no tree, so it exists for
 * every statement; where there is one, the walk corrects it.
 */
final class Outline {
  /** The part that a token plays. */
  enum Role {
    KEYWORD,
    SYMBOL,
    FUNCTION,
    TABLE,
    /** A database or schema before a table. */
    QUALIFIER,
    COLUMN,
    VALUE,
    /** A role, setting, index or other object. */
    OBJECT,
    /** A use of a name that the statement itself gave to a column or a row. */
    ALIAS,
    CTE,
    /** The declaration of an alias, the qualifier of a column, or the sign of a number. */
    SILENT
  }

  /** The clause that a token stands in. */
  enum Clause {
    WITH,
    SELECT,
    FROM,
    ON,
    WHERE,
    SET,
    PAGING,
    OTHER
  }

  final Tokens tokens;
  private final Role[] roles;
  private final Clause[] clauses;
  private final Map<String, String> aliases = new HashMap<>();

  Outline(Tokens tokens) {
    this.tokens = tokens;
    roles = new Role[tokens.size()];
    clauses = new Clause[tokens.size()];
    Arrays.fill(roles, Role.SYMBOL);
    Arrays.fill(clauses, Clause.OTHER);
  }

  Role role(int index) {
    return index >= 0 && index < roles.length ? roles[index] : Role.SYMBOL;
  }

  Clause clause(int index) {
    return index >= 0 && index < roles.length ? clauses[index] : Clause.OTHER;
  }

  void set(int index, Role role) {
    if (index >= 0 && index < roles.length) {
      roles[index] = role;
    }
  }

  void place(int index, Clause clause) {
    clauses[index] = clause;
  }

  void alias(String alias, String table) {
    aliases.put(Words.fold(alias), table);
  }

  /** The table that an alias stands for; empty text for a subquery. */
  Optional<String> aliased(String alias) {
    return Optional.ofNullable(aliases.get(Words.fold(alias)));
  }

  /** The index of the token that covers a character of the source, or of the last before it. */
  int indexAt(int offset) {
    int low = 0;
    int high = roles.length - 1;
    while (low < high) {
      int middle = (low + high + 1) >>> 1;
      if (tokens.get(middle).span().start() <= offset) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  /** Marks the dotted name that starts at {@code first} as a table; returns its last index. */
  int markTable(int first) {
    int last = first;
    while (tokens.is(last + 1, ".")
        && (tokens.get(last + 2).isName() || tokens.is(last + 2, "."))) {
      set(last, Role.QUALIFIER);
      set(last + 1, Role.SILENT);
      last += 2;
      if (tokens.is(last, ".")) {
        set(last++, Role.SILENT);
      }
    }
    set(last, Role.TABLE);
    return last;
  }

  /** The name that ends at a table token. */
  Name name(int last) {
    Deque<String> qualifiers = new ArrayDeque<>();
    int first = last;
    while (tokens.is(first - 1, ".")
        || (tokens.is(first, ".") && role(first - 1) == Role.QUALIFIER)) {
      if (role(--first) == Role.QUALIFIER) {
        qualifiers.push(tokens.get(first).text());
      }
    }
    return new Name(List.copyOf(qualifiers), tokens.get(last).text(), tokens.span(first, last + 1));
  }

  List<Value> values(int index, Binds binds) {
    boolean negative = tokens.is(index - 1, "-") && role(index - 1) == Role.SILENT;
    return Value.of(tokens.get(index), negative, binds);
  }
}
