package dev.sqlguard.features.sql.shape;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.catalog.Rating;
import dev.sqlguard.features.catalog.Sensitivity;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.request.Binds;
import dev.sqlguard.features.sql.ColumnRef;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Output;
import dev.sqlguard.features.sql.Shape;
import dev.sqlguard.features.sql.parse.Parsed;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.create.table.CreateTable;
import net.sf.jsqlparser.statement.create.view.CreateView;
import net.sf.jsqlparser.statement.select.Select;

/**
 * Says which data a statement touches, from its tree where it has one and from tokens otherwise.
 */
public final class Shapes {
  private static final Set<String> DESCRIBING =
      Set.of("SHOW", "DESCRIBE", "DESC", "EXPLAIN", "PRAGMA");

  private Shapes() {}

  /**
   * The shape of one statement, whose effects are already known.
   *
   * @param dialect the engine as the caller named it, which may be unknown
   */
  public static Shape of(
      Parsed parsed, Dialect dialect, List<Effect> effects, Catalog catalog, Binds binds) {
    Optional<Statement> tree = parsed.tree();
    if (tree.isPresent()) {
      Walk walk = new Walk(parsed, dialect, effects, catalog, binds);
      try {
        Relation result = walk(tree.get(), walk);
        for (int at = 0; at < parsed.tokens().size(); at++) {
          // The targets of CREATE and INTO, and any table in a corner that the walk passed over.
          if (walk.outline.role(at) == Outline.Role.TABLE && !walk.claimed.get(at)) {
            walk.tables.add(walk.outline.name(at));
          }
        }
        return shape(walk, effects, result, true);
      } catch (Walk.Unsupported | StackOverflowError e) {
        parsed.deadline().check();
      }
    }
    Walk walk = new Walk(parsed, dialect, effects, catalog, binds);
    return shape(walk, effects, new Sketch(walk, effects).read(), false);
  }

  private static Relation walk(Statement tree, Walk walk) {
    Queries queries = new Queries(walk);
    Statement body =
        tree instanceof CreateTable table
            ? table.getSelect()
            : tree instanceof CreateView view ? view.getSelect() : tree;
    return body instanceof Select select
        ? queries.select(select, Scope.ROOT)
        : new Writes(walk, queries).nested(body, Scope.ROOT);
  }

  private static Shape shape(Walk walk, List<Effect> effects, Relation result, boolean exact) {
    Tokens tokens = walk.parsed.tokens();
    Map<String, Name> tables = new LinkedHashMap<>();
    List<Name> named = new ArrayList<>(walk.tables);
    named.sort(Comparator.comparingInt(name -> name.span().start()));
    boolean system = !named.isEmpty();
    for (Name name : named) {
      if (tables.putIfAbsent(Words.fold(name.qualified()), name) == null) {
        system = system && SystemTables.describesSchema(name, walk.catalog);
      }
    }
    boolean writes = effects.stream().anyMatch(effect -> effect.operation().writes());
    boolean describes = DESCRIBING.contains(tokens.key(0));
    boolean runs =
        describes
            && tokens.list().stream()
                .limit(12)
                .anyMatch(token -> token.is("ANALYZE") || token.is("ANALYSE"));
    boolean catalogOnly = !writes && (describes ? !runs : system);
    Output output = output(walk, Samples.traced(result, walk));
    if (describes) {
      output = new Relation(described(tokens), Bounds.NONE, Bounds.NONE, Set.of()).output();
    } else if (system) {
      output = result.with(result.fields().stream().map(Shapes::harmless).toList()).output();
    }
    List<ColumnRef> columns = new ArrayList<>();
    for (Map.Entry<Origin, Span> used : walk.columns.entrySet()) {
      columns.add((system ? harmless(used.getKey()) : used.getKey()).at(used.getValue()));
    }
    Spelling spelling = new Spelling(walk.catalog, tables.values());
    return new Shape(
        Spelling.all(tables.values(), spelling::of),
        Spelling.all(columns, spelling::of),
        Spelling.all(walk.literals.all(), spelling::of),
        describes && !writes ? List.of() : Spelling.all(walk.changes, spelling::of),
        spelling.of(output),
        Spelling.all(Canonical.of(walk.outline, walk.binds), spelling::of),
        catalogOnly,
        exact,
        writes ? Made.by(walk, effects, result) : List.of());
  }

  /** SHOW CREATE USER prints the account's password hash. */
  private static List<Field> described(Tokens tokens) {
    Origin hash = new Origin("user", "authentication_string", new Rating(Sensitivity.SECRET, true));
    return tokens.is(0, "SHOW") && tokens.is(1, "CREATE", "USER")
        ? List.of(new Field("", Set.of(hash), null, 1, false, tokens.span()))
        : List.of();
  }

  /** The rows returned together with those copied. */
  private static Output output(Walk walk, Relation result) {
    List<Relation> parts =
        new ArrayList<>(result.equals(Relation.EMPTY) ? List.of() : List.of(result));
    walk.copied.forEach(copy -> parts.add(copy.rows()));
    if (parts.size() <= 1) {
      return parts.isEmpty() ? Output.NONE : parts.get(0).output();
    }
    List<Field> fields = parts.stream().flatMap(part -> part.fields().stream()).toList();
    long rows = parts.stream().mapToLong(Relation::rows).max().orElse(0);
    Set<Relation.Trait> traits =
        parts.stream().allMatch(Relation::small) && rows > Bounds.FEW
            ? Set.of(Relation.Trait.FEW)
            : Set.of();
    return new Relation(fields, rows, Bounds.NONE, traits).output();
  }

  /** The catalog's own columns only look personal: {@code client_addr}, {@code user_name}. */
  private static Origin harmless(Origin origin) {
    return new Origin(origin.table(), origin.column(), Rating.NONE);
  }

  private static Field harmless(Field field) {
    Set<Origin> carried =
        field.carried().stream()
            .map(Shapes::harmless)
            .collect(Collectors.toCollection(LinkedHashSet::new));
    return new Field(field.name(), carried, null, field.packs(), false, field.span());
  }
}
