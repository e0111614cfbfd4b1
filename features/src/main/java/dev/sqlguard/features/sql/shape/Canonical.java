package dev.sqlguard.features.sql.shape;

import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.request.Binds;
import dev.sqlguard.features.sql.Term;
import dev.sqlguard.features.sql.shape.Outline.Clause;
import dev.sqlguard.features.sql.shape.Outline.Role;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Writes a statement's canonical form from its outline. */
final class Canonical {
  private static final Set<String> NOISE = Set.of("INNER", "ASC", ";");

  private final Outline outline;
  private final Tokens tokens;
  private final Binds binds;
  private final List<Term> terms = new ArrayList<>();

  private Canonical(Outline outline, Binds binds) {
    this.outline = outline;
    this.tokens = outline.tokens;
    this.binds = binds;
  }

  static List<Term> of(Outline outline, Binds binds) {
    Canonical canonical = new Canonical(outline, binds);
    for (int at = 0; at < outline.tokens.size(); ) {
      at = canonical.write(at);
    }
    return List.copyOf(canonical.terms);
  }

  private int write(int at) {
    Token token = tokens.get(at);
    int afterJoin = keyJoin(at);
    if (afterJoin > at) {
      if (tokens.is(at, "ON")) {
        while (tokens.is(afterJoin, "AND") && keyJoin(afterJoin) > afterJoin) {
          afterJoin = keyJoin(afterJoin);
        }
        if (tokens.is(afterJoin, "AND")) {
          add(Term.Kind.KEYWORD, "on", at);
          return afterJoin + 1;
        }
      }
      return afterJoin;
    }
    if ((NOISE.contains(token.key()) && outline.role(at) != Role.COLUMN)
        || tokens.is(at, "OUTER", "JOIN")) {
      return at + 1;
    }
    switch (outline.role(at)) {
      case KEYWORD -> add(Term.Kind.KEYWORD, Words.fold(token.text()), at);
      case FUNCTION -> add(Term.Kind.FUNCTION, Words.fold(token.text()), at);
      case SYMBOL ->
          add(Term.Kind.SYMBOL, token.is("!=") ? "<>" : token.is("==") ? "=" : token.text(), at);
      case TABLE, QUALIFIER -> add(Term.Kind.TABLE, token.text(), at);
      case COLUMN -> add(Term.Kind.COLUMN, token.text(), at);
      case OBJECT ->
          add(Term.Kind.VALUE, token.kind() == Token.Kind.BROKEN ? "?" : token.text(), at);
      case ALIAS -> add(Term.Kind.KEYWORD, "alias", at);
      case CTE -> add(Term.Kind.KEYWORD, "cte", at);
      case VALUE -> values(at);
      case SILENT -> {}
    }
    return at + 1;
  }

  private void values(int at) {
    boolean first = true;
    for (Value value : outline.values(at, binds)) {
      if (!first) {
        add(Term.Kind.SYMBOL, ",", at);
      }
      first = false;
      switch (value.type()) {
        case KEYWORD -> add(Term.Kind.KEYWORD, value.text(), at);
        case UNBOUND -> add(Term.Kind.SYMBOL, value.text(), at);
        case NUMBER, STRING -> add(Term.Kind.VALUE, value.text(), at);
      }
    }
  }

  /** Past {@code ON a.id = b.a_id}, {@code AND} the same, or {@code USING (id)}; otherwise -1. */
  private int keyJoin(int at) {
    if (tokens.is(at, "USING", "(") && outline.clause(at) == Clause.FROM) {
      return outline.role(at + 2) == Role.COLUMN ? tokens.next(at + 1) : -1;
    }
    if ((!tokens.is(at, "ON") && !tokens.is(at, "AND"))
        || outline.clause(at) != Clause.ON
        || tokens.is(0, "MERGE")) {
      return -1;
    }
    boolean wrapped = tokens.is(at + 1, "(");
    int start = wrapped ? at + 2 : at + 1;
    int left = column(start);
    int right = left >= 0 && tokens.is(left + 1, "=") ? column(left + 2) : -1;
    if (right < 0 || (wrapped && !tokens.is(right + 1, ")"))) {
      return -1;
    }
    int end = wrapped ? right + 2 : right + 1;
    String a = tokens.get(left).text();
    String b = tokens.get(right).text();
    boolean same = a.equalsIgnoreCase(b);
    boolean itself = same && tokens.get(start).text().equalsIgnoreCase(tokens.get(left + 2).text());
    boolean ends =
        outline.clause(end) != Clause.ON
            || tokens.is(end, ")")
            || (outline.role(end) == Role.KEYWORD
                && !Set.of("OR", "XOR", "IS", "COLLATE").contains(tokens.key(end)));
    return ends && !itself && (same || Keys.idLike(a) || Keys.idLike(b)) ? end : -1;
  }

  private int column(int from) {
    int at = from;
    while (outline.role(at) == Role.SILENT) {
      at++;
    }
    return outline.role(at) == Role.COLUMN || outline.role(at) == Role.ALIAS ? at : -1;
  }

  private void add(Term.Kind kind, String text, int at) {
    terms.add(new Term(kind, text, tokens.get(at).span()));
  }
}
