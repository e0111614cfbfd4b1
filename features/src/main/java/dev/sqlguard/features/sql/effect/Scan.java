package dev.sqlguard.features.sql.effect;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Effect.ObjectKind;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Operation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** One statement under examination, with the effects found so far. */
final class Scan {
  private static final Set<String> TEMPORARY_SCHEMAS = Set.of("temp", "pg_temp", "tempdb");
  private static final Set<String> GUARDS = Set.of("IF", "NOT", "EXISTS", "ONLY", "CONCURRENTLY");
  private static final int LONGEST_NAME = 12;

  final Tokens tokens;
  final Dialect dialect;

  /** The dialect whose built-in functions count. */
  final Dialect functions;

  final List<Effect> effects = new ArrayList<>();

  /** Tokens that are accounted for, such as a table's name before its list of columns. */
  final BitSet settled = new BitSet();

  Scan(Tokens tokens, Dialect dialect, Dialect functions) {
    this.tokens = tokens;
    this.dialect = dialect;
    this.functions = functions;
  }

  /** A fresh scan of some of the tokens. */
  Scan part(int from, int to) {
    return new Scan(new Tokens(tokens.list().subList(from, to)), dialect, functions);
  }

  /** Whether the statement may run on {@code engine}. */
  boolean mayBe(Dialect engine) {
    return dialect == engine || dialect == Dialect.UNKNOWN;
  }

  int skip(int from, Set<String> words) {
    int at = from;
    while (words.contains(tokens.key(at))) {
      at++;
    }
    return at;
  }

  /** Skips IF EXISTS and the like before a name. */
  int skipGuards(int from) {
    return skip(from, GUARDS);
  }

  /** The index after the dotted name at {@code from}; {@code from} itself if there is none. */
  int nameEnd(int from) {
    if (tokens.get(from).kind() == Token.Kind.SYMBOL) {
      return from;
    }
    int end = from + 1;
    while (tokens.is(end, ".") && end < from + LONGEST_NAME) {
      end += tokens.get(end + 1).kind() == Token.Kind.SYMBOL ? 1 : 2;
    }
    return end;
  }

  Optional<Name> name(int from) {

    int end = nameEnd(from);
    List<String> parts = new ArrayList<>();
    for (int i = from; i < end; i++) {
      if (!tokens.is(i, ".")) {
        parts.add(tokens.get(i).text());
      }
    }
    if (parts.isEmpty()) {
      return Optional.empty();
    }
    String last = parts.remove(parts.size() - 1);
    return Optional.of(new Name(List.copyOf(parts), last, tokens.span(from, end)));
  }

  /** The dotted name that a string holds. */
  static Name spelled(Token string) {
    List<String> parts =
        Splitter.on('.').trimResults(CharMatcher.anyOf("\" ")).splitToList(string.text());
    int last = parts.size() - 1;
    return new Name(parts.subList(0, last), parts.get(last), string.span());
  }

  /** The names of a list such as {@code a, s.b}. */
  List<Name> names(int from) {
    List<Name> names = new ArrayList<>();
    int at = from - 1;
    do {
      at = skipGuards(at + 1);
      name(at).ifPresent(names::add);
      at = nameEnd(at);
      at = tokens.is(at, ".") ? at + 1 : at;
      at = tokens.is(at, "(") || tokens.is(at, "*") ? tokens.next(at) : at;
    } while (tokens.is(at, ","));
    return names;
  }

  /** The text of the first string from {@code from} on, or empty. */
  String firstString(int from) {
    for (int i = Math.max(from, 0); i < tokens.size(); i++) {
      if (tokens.get(i).kind() == Token.Kind.STRING) {
        return tokens.get(i).text();
      }
    }
    return "";
  }

  String words(int from, int to) {
    return tokens.list().subList(Math.min(from, to), Math.min(to, tokens.size())).stream()
        .map(Token::text)
        .collect(Collectors.joining(" "));
  }

  static ObjectKind tableKind(Name table) {
    boolean temporary =
        table.name().startsWith("#")
            || table.qualifiers().stream().anyMatch(TEMPORARY_SCHEMAS::contains);
    return temporary ? ObjectKind.TEMPORARY_TABLE : ObjectKind.TABLE;
  }

  /** Adds an effect of the whole statement on {@code target}. */
  void add(
      Operation operation, ObjectKind kind, Optional<Name> target, String keyword, String detail) {
    ObjectKind exact = kind == ObjectKind.TABLE ? target.map(Scan::tableKind).orElse(kind) : kind;
    effects.add(new Effect(operation, exact, target, keyword, detail, tokens.span()));
  }

  /** Adds an effect of the whole statement on no named object. */
  void add(Operation operation, String keyword, String detail) {
    add(operation, keyword, detail, tokens.span());
  }

  void add(Operation operation, String keyword, String detail, Span span) {
    effects.add(new Effect(operation, ObjectKind.OTHER, Optional.empty(), keyword, detail, span));
  }

  /** Adds a change to a table's rows, or an unknown effect if the table cannot be told. */
  void change(Operation operation, Optional<Name> table, String keyword, Span span) {
    if (table.isEmpty()) {
      add(Operation.UNKNOWN, keyword, "its table cannot be told", span);
    } else {
      effects.add(new Effect(operation, tableKind(table.get()), table, keyword, "", span));
    }
  }
}
