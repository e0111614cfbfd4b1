package dev.sqlguard.features.sql.code;

import com.google.common.collect.ImmutableSetMultimap;
import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.catalog.Definition;
import dev.sqlguard.features.catalog.Routine;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.effect.Effects;
import dev.sqlguard.features.text.WordList;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Finds the schema's routines and views that a statement's tokens name. */
public final class Callees {
  static final ImmutableSetMultimap<String, String> WORDS =
      WordList.classes(Callees.class, "words.txt");

  /** Extensions overload built-ins with these, and only a superuser can add one. */
  private static final Set<String> COMPILED = Set.of("c", "internal", "aggregate");

  /**
   * A call, with every routine that it may mean.
   *
   * @param span the name and its arguments
   */
  public record Call(String name, List<Routine> routines, Span span, boolean procedure) {
    /** Whether {@code effect} says only that this call is not known. */
    boolean explains(Effect effect) {
      return effect.operation() == Operation.UNKNOWN
          && (procedure
              ? effect.keyword().equals("CALL")
              : effect.keyword().equals("FUNCTION") && effect.span().end() == span.end());
    }
  }

  private Callees() {}

  public static List<Call> calls(Tokens tokens, Dialect dialect, Catalog catalog) {
    List<Call> calls = new ArrayList<>();
    for (int at = 0; at < tokens.size() && catalog.hasRoutines(); at++) {
      Token token = tokens.get(at);
      if (!token.isName() || catalog.routines(token.text()).isEmpty()) {
        continue;
      }
      boolean qualified = tokens.is(at - 1, ".");
      int start = qualified ? at - 2 : at;
      boolean procedure = start == 1 && tokens.is(0, "CALL");
      boolean parentheses = tokens.is(at + 1, "(");
      List<Routine> routines;
      if (procedure || (parentheses && !WORDS.get("no-call").contains(tokens.key(start - 1)))) {
        routines = meant(qualified ? tokens.get(start).text() : "", token.text(), dialect, catalog);
      } else if (qualified && !parentheses && isFieldCall(tokens, token.text(), dialect, catalog)) {
        routines = meant("", token.text(), dialect, catalog);
      } else {
        continue;
      }
      if (!routines.isEmpty() && !tokens.is(start - 1, ".")) {
        Span span = tokens.span(start, parentheses ? tokens.next(at + 1) : at + 1);
        calls.add(new Call(token.text(), routines, span, procedure));
      }
    }
    return calls;
  }

  /** The routines that a name may mean; none if the schema does not show the one that is meant. */
  public static List<Routine> meant(String schema, String name, Dialect dialect, Catalog catalog) {
    boolean builtIn = schema.isEmpty() && Effects.isBuiltIn(name, dialect);
    return catalog.routines(name).stream()
        .filter(routine -> schema.isEmpty() || inSchema(routine, schema))
        .filter(routine -> !builtIn || !COMPILED.contains(routine.language()))
        .toList();
  }

  private static boolean inSchema(Routine routine, String schema) {
    return routine.schema().isEmpty()
        ? Set.of("public", "dbo").contains(Words.fold(schema))
        : routine.schema().equalsIgnoreCase(schema);
  }

  /** PostgreSQL reads {@code c.f} as {@code f(c)} when the table has no such column. */
  private static boolean isFieldCall(Tokens tokens, String name, Dialect dialect, Catalog catalog) {
    return (dialect == Dialect.POSTGRESQL || dialect == Dialect.UNKNOWN)
        && catalog.table(name).isEmpty()
        && catalog.routines(name).stream().anyMatch(routine -> !routine.type().equals("trigger"))
        && !isColumn(tokens, name, catalog);
  }

  /** Whether a table that the tokens name has such a column. */
  public static boolean isColumn(Tokens tokens, String name, Catalog catalog) {
    return tokens.list().stream()
        .anyMatch(token -> token.isName() && catalog.column(token.text(), name).isPresent());
  }

  /** The tables and views that the tokens may name: a column may be spelled like one. */
  public static List<Definition> relations(Tokens tokens, Catalog catalog) {
    List<Definition> named = new ArrayList<>();
    for (int at = 0; at < tokens.size(); at++) {
      Token token = tokens.get(at);
      boolean string = token.kind() == Token.Kind.STRING && tokens.is(at - 1, "FROM");
      if ((token.isName() || string) && !tokens.is(at - 1, "AS") && !tokens.is(at + 1, ".")) {
        String schema = tokens.is(at - 1, ".") ? tokens.get(at - 2).text() : "";
        named.addAll(catalog.definitions(schema, token.text()));
      }
    }
    return named;
  }
}
