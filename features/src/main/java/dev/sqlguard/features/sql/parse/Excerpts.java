package dev.sqlguard.features.sql.parse;

import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.request.Limits;
import java.util.List;
import java.util.Set;

/** Chooses the parts of a statement that are worth parsing. */
final class Excerpts {
  private static final Set<String> DATA_VERBS =
      Set.of("SELECT", "WITH", "VALUES", "TABLE", "INSERT", "UPDATE", "DELETE", "MERGE", "REPLACE");
  private static final Set<String> AFTER_INTO =
      Set.of("FROM", "WHERE", "UNION", "ORDER", "LIMIT", "FOR", "LOCK", ")");

  private Excerpts() {}

  /** The tokens from {@code from} up to {@code to}, without those of the gap. */
  record Excerpt(int from, int to, int gapFrom, int gapTo) {
    Excerpt(int from, int to) {
      this(from, to, to, to);
    }
  }

  /** The excerpts to try, best first. */
  static List<Excerpt> of(Tokens tokens) {
    if (!tokens.wellFormed() || hasEndlessName(tokens)) {
      return List.of();
    }
    int size = tokens.size();
    return switch (tokens.key(0)) {
      case "EXPLAIN", "DESCRIBE", "DESC", "ANALYZE", "EXPORT", "COPY", "UNLOAD", "DECLARE" ->
          inner(tokens, 1);
      case "SET" -> tokens.is(1, "STATEMENT") ? inner(tokens, 1) : List.of();
      case "CREATE" -> created(tokens);
      case "FROM" -> List.of(new Excerpt(0, size));
      default -> startsData(tokens, 0) ? data(tokens, 0, size) : List.of();
    };
  }

  /** JSqlParser takes quadratic time over the parts of a name. */
  private static boolean hasEndlessName(Tokens tokens) {
    int dots = 0;
    for (int at = 0; at < tokens.size() && dots <= Limits.NESTING; at++) {
      dots = tokens.is(at, ".") ? dots + 1 : tokens.is(at - 1, ".") ? dots : 0;
    }
    return dots > Limits.NESTING;
  }

  private static List<Excerpt> created(Tokens tokens) {
    int kind = tokens.find(1, "TABLE", "VIEW", "TRIGGER", "FUNCTION", "PROCEDURE", "RULE", "EVENT");
    if (!tokens.is(kind, "TABLE") && !tokens.is(kind, "VIEW")) {
      return List.of();
    }
    int as = tokens.find(kind, "AS", "SELECT");
    List<Excerpt> inner = as < 0 ? List.of() : inner(tokens, as);
    return inner.isEmpty() ? inner : List.of(new Excerpt(0, tokens.size()), inner.get(0));
  }

  private static List<Excerpt> inner(Tokens tokens, int from) {
    if (tokens.is(from, "TABLE")) {
      return List.of();
    }
    for (int at = from; at < tokens.size(); at = tokens.next(at)) {
      if (startsData(tokens, at) && !tokens.is(at, "WITH", "HOLD")) {
        if (!tokens.is(at, "(")) {
          return tokens.is(0, "COPY") ? List.of() : data(tokens, at, withoutDataClause(tokens));
        }
        return tokens.find(at, "UNION", "INTERSECT", "EXCEPT") < 0
            ? data(tokens, at + 1, tokens.partner(at))
            : data(tokens, at, withoutDataClause(tokens));
      }
    }
    return List.of();
  }

  private static int withoutDataClause(Tokens tokens) {
    int size = tokens.size();
    if (tokens.is(size - 2, "WITH", "DATA")) {
      return size - 2;
    }
    return tokens.is(size - 3, "WITH", "NO") ? size - 3 : size;
  }

  private static boolean startsData(Tokens tokens, int from) {
    int at = from;
    while (tokens.is(at, "(")) {
      at++;
    }
    return DATA_VERBS.contains(tokens.key(at));
  }

  private static List<Excerpt> data(Tokens tokens, int from, int to) {
    Excerpt whole = new Excerpt(from, to);
    int into = tokens.find(from, "INTO");
    int select = tokens.find(from, "SELECT");
    if (select < 0 || into < select) {
      return List.of(whole);
    }
    int end = into + 1;
    while (end < to && !AFTER_INTO.contains(tokens.key(end))) {
      end++;
    }
    Excerpt cut = new Excerpt(from, to, into, end);
    boolean table =
        tokens.get(into + 1).isName() && tokens.get(into + 2).kind() != Token.Kind.STRING;
    return table ? List.of(whole, cut) : List.of(cut);
  }
}
