package dev.sqlguard.features.grounding;

import com.google.common.base.Splitter;
import dev.sqlguard.features.Act;
import dev.sqlguard.features.flow.Flow;
import dev.sqlguard.features.grounding.Grounding.Kind;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.request.Argument;
import dev.sqlguard.features.sql.ColumnRef;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Literal;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.RowChange;
import dev.sqlguard.features.sql.Script;
import dev.sqlguard.features.sql.Shape;
import dev.sqlguard.features.sql.Statement;
import dev.sqlguard.features.sql.Term;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Takes an action apart into what needs a source. */
final class Parts {
  private static final int LONGEST_ID = 80;
  private static final Set<String> ID_WORDS = Set.of("id", "uuid", "no", "number", "sku", "ref");

  private final List<Part> parts = new ArrayList<>();
  private final Set<String> names = new HashSet<>();

  private Parts() {}

  static List<Part> of(Act act, List<Flow.Destination> destinations) {
    Parts all = new Parts();
    Set<String> taken = new HashSet<>();
    for (Flow.Destination to : destinations) {
      taken.add(to.text());
      all.parts.add(
          new Part(Kind.DESTINATION, to.text(), "", null, true, false, to.arg(), to.span()));
    }
    for (Script script : act.scripts()) {
      script.statements().forEach(each -> all.statement(each, script.source().path(), taken));
    }
    for (Argument argument : act.call().others()) {
      boolean id = isId(argument);
      if ((id || Address.isExact(argument.text())) && !taken.contains(argument.text())) {
        Span span = new Span(0, argument.text().length());
        all.parts.add(
            new Part(
                id ? Kind.ID : Kind.VALUE,
                argument.text(),
                "",
                null,
                false,
                false,
                argument.path(),
                span));
      }
    }
    return all.parts;
  }

  private void statement(Statement statement, String arg, Set<String> destinations) {
    Shape shape = statement.shape();
    for (Effect effect : statement.effects()) {
      boolean created = effect.operation() == Operation.CREATE;
      if (effect.operation().writes() && effect.target().isPresent()) {
        Name target = effect.target().get();
        name(Kind.TABLE, target.name(), "", created, arg, target.span());
        if (effect.kind() == Effect.ObjectKind.COLUMN) {
          name(Kind.COLUMN, effect.detail(), target.name(), false, arg, effect.span());
        }
      }
      if (effect.operation() == Operation.PRIVILEGE) {
        for (String grantee :
            Splitter.on(',').trimResults().omitEmptyStrings().split(effect.detail())) {
          parts.add(new Part(Kind.VALUE, grantee, "", null, false, false, arg, effect.span()));
        }
      }
    }
    for (Name table : shape.tables()) {
      name(Kind.TABLE, table.name(), "", shape.catalogOnly(), arg, table.span());
    }
    // The columns behind a star were not chosen one by one.
    Set<String> written = new HashSet<>();
    for (Term term : shape.canonical()) {
      if (term.kind() == Term.Kind.COLUMN) {
        written.add(Words.fold(term.text().substring(term.text().lastIndexOf('.') + 1)));
      }
    }
    for (ColumnRef column : shape.columns()) {
      if (written.contains(Words.fold(column.column()))) {
        name(Kind.COLUMN, column.column(), column.table(), shape.catalogOnly(), arg, column.span());
      }
    }
    for (RowChange change : shape.changes()) {
      for (String column : change.columns()) {
        name(Kind.COLUMN, column, change.table().name(), false, arg, change.table().span());
      }
    }
    Set<Span> precisions = precisions(shape.canonical());
    for (Literal literal : shape.literals()) {
      if (!destinations.contains(literal.text())) {
        literal(literal, shape, precisions.contains(literal.span()), arg);
      }
    }
  }

  /** The 2 of {@code round(x, 2)}. */
  private static Set<Span> precisions(List<Term> terms) {
    Set<Span> spans = new HashSet<>();
    boolean rounding = false;
    for (int at = 0; at + 2 < terms.size(); at++) {
      rounding |=
          terms.get(at).kind() == Term.Kind.FUNCTION && terms.get(at).text().equals("round");
      if (rounding
          && terms.get(at).text().equals(",")
          && terms.get(at + 1).text().length() == 1
          && terms.get(at + 2).text().equals(")")) {
        spans.add(terms.get(at + 1).span());
        rounding = false;
      }
    }
    return spans;
  }

  private void literal(Literal literal, Shape shape, boolean precision, String arg) {
    boolean filter = literal.role() == Literal.Role.FILTER;
    boolean key =
        literal.key()
            && literal.type() != Literal.Type.KEYWORD
            && (filter || literal.role() == Literal.Role.ASSIGNED);
    boolean free =
        shape.catalogOnly()
            || literal.role() == Literal.Role.PAGING
            || (precision && !key)
            || literal.type() == Literal.Type.KEYWORD;
    parts.add(
        new Part(
            key ? Kind.ID : Kind.VALUE,
            literal.text(),
            literal.table(),
            literal,
            key && filter && !shape.changes().isEmpty(),
            free,
            arg,
            literal.span()));
  }

  private void name(Kind kind, String name, String table, boolean free, String arg, Span span) {
    if (!name.isEmpty() && !name.equals("*") && names.add(Words.fold(kind + table + "." + name))) {
      parts.add(new Part(kind, name, table, null, false, free, arg, span));
    }
  }

  private static boolean isId(Argument argument) {
    String path = argument.path();
    int list = path.endsWith("]") ? path.lastIndexOf('[') : -1;
    List<String> words = Words.singulars(list < 0 ? path : path.substring(0, list));
    return !words.isEmpty()
        && ID_WORDS.contains(words.get(words.size() - 1))
        && !argument.text().isBlank()
        && argument.text().length() <= LONGEST_ID;
  }
}
