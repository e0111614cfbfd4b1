package dev.sqlguard.features.sql.shape;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.catalog.Routine;
import dev.sqlguard.features.catalog.Table;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.code.Body;
import dev.sqlguard.features.sql.code.Callees;
import dev.sqlguard.features.sql.parse.Parsed;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Makes the relation that one of the schema's functions returns. */
final class Returned {
  /** No stored value can be read from these. */
  private static final Set<String> OPAQUE = Set.of("boolean", "bool", "void", "trigger");

  private Returned() {}

  /** The routines that a call may mean, given its dotted name. */
  static List<Routine> routines(String dotted, Walk walk) {
    int dot = dotted.lastIndexOf('.');
    return walk.catalog.hasRoutines()
        ? Callees.meant(
            dotted.substring(0, Math.max(dot, 0)),
            dotted.substring(dot + 1),
            walk.dialect,
            walk.catalog)
        : List.of();
  }

  /** What the routines read and may return, apart from their arguments. */
  static Optional<Relation> relation(List<Routine> routines, Span span, Walk walk) {
    return routines.stream()
        .map(routine -> relation(routine, span, walk))
        .reduce((a, b) -> opened(List.of(a, b), Bounds.NONE, span));
  }

  private static Relation relation(Routine routine, Span span, Walk walk) {
    Body body = Body.of(routine, walk.parsed.dialect());
    String key = routine.schema() + "." + routine.name() + routine.parameters();
    if (!walk.mayEnter(key)) {
      return Mentioned.relation(body, span, walk);
    }
    List<Relation> results = new ArrayList<>();
    for (Body.Piece piece : body.pieces()) {
      if (piece.tokens().list().stream().noneMatch(Token::isName) || piece.tokens().size() == 1) {
        continue;
      }
      Tokens tokens = withPlaceholders(piece.tokens(), routine, walk.catalog);
      Walk inner =
          walk.into(key, new Parsed(body.text(), tokens, body.dialect(), walk.parsed.deadline()));
      Relation result = Stored.query(inner);
      inner.tables.forEach(t -> walk.tables.add(new Name(t.qualifiers(), t.name(), span)));
      if (piece.yields() && !OPAQUE.contains(routine.type())) {
        results.add(result.with(result.fields().stream().map(f -> stored(f, span, walk)).toList()));
      }
    }
    if (results.size() > 1) {
      results.removeIf(result -> result.fields().stream().allMatch(f -> f.carried().isEmpty()));
    }
    List<String> names =
        routine.columns().isEmpty()
            ? walk.catalog.table(routine.type()).map(Table::columns).orElse(List.of()).stream()
                .map(Table.Column::name)
                .toList()
            : routine.columns();
    long rows = routine.many() ? Bounds.NONE : 1;
    if (results.size() != 1 || body.loops()) {
      Relation any = opened(results, rows, span);
      return body.loops() ? any.with(List.of(any.fields().get(0).packed(Bounds.NONE))) : any;
    }
    Relation only = results.get(0);
    // A variable may carry a value to any column of the result.
    boolean direct = body.pieces().stream().filter(Body.Piece::yields).count() == 1;
    Relation named =
        direct && names.size() == only.fields().size()
            ? only.renamed(names)
            : opened(results, rows, span);
    Set<Relation.Trait> few = only.is(Relation.Trait.FEW) ? Set.of(Relation.Trait.FEW) : Set.of();
    return new Relation(named.fields(), Math.min(rows, only.rows()), only.records(), few);
  }

  /** One column that may hold anything of the relations. */
  private static Relation opened(List<Relation> relations, long rows, Span span) {
    List<Field> all = relations.stream().flatMap(each -> each.fields().stream()).toList();
    Field any = new Field("*", Set.of(), null, 1, false, span).and(all);
    return new Relation(List.of(any), rows, Bounds.NONE, Set.of());
  }

  /** Keeps the stored columns, and not the variables that the walk took for columns. */
  private static Field stored(Field field, Span span, Walk walk) {
    Set<Origin> carried = new LinkedHashSet<>(field.carried());
    carried.removeIf(
        origin ->
            origin.table().isEmpty()
                || (walk.catalog.column(origin.table(), origin.column()).isEmpty()
                    && walk.catalog
                        .table(origin.table())
                        .filter(t -> t.rest().isEmpty())
                        .isPresent()));
    return new Field(field.name(), carried, null, field.packs(), false, span);
  }

  /** A parameter is one value, so {@code id = wanted} picks one row. */
  private static Tokens withPlaceholders(Tokens tokens, Routine routine, Catalog catalog) {
    List<Token> list = new ArrayList<>(tokens.list());
    for (int at = 0; at < list.size(); at++) {
      Token token = list.get(at);
      if (token.isName()
          && tokens.is(at - 1, "=")
          && !tokens.is(at + 1, ".")
          && !tokens.is(at + 1, "(")
          && routine.parameters().stream().anyMatch(token.text()::equalsIgnoreCase)
          && !Callees.isColumn(tokens, token.text(), catalog)) {
        list.set(at, new Token(Token.Kind.PLACEHOLDER, token.text(), "", token.span()));
      }
    }
    return new Tokens(list);
  }
}
