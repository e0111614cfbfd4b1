package dev.sqlguard.features.sql.shape;

import com.google.common.primitives.Ints;
import dev.sqlguard.features.catalog.Rating;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.sql.shape.Outline.Role;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import org.jspecify.annotations.Nullable;

/** Resolves column names and stars through nested scopes. */
final class References {
  private static final Set<Dialect> WITHOUT_ROW_VALUES =
      Set.of(Dialect.MYSQL, Dialect.SQLITE, Dialect.SQLSERVER);
  private static final Set<String> NOT_COLUMNS =
      Set.of(
          "DEFAULT",
          "CURRENT_USER",
          "SESSION_USER",
          "SYSDATE",
          "LOCALTIME",
          "LOCALTIMESTAMP",
          "CURRENT_SCHEMA",
          "CURRENT_ROLE",
          "CURRENT_CATALOG");

  private static final Set<String> ROW_FUNCTIONS =
      Set.of(
          "to_json",
          "to_jsonb",
          "row_to_json",
          "concat",
          "quote_literal",
          "hstore",
          "json_build_array",
          "jsonb_build_array",
          "array_agg",
          "json_agg",
          "jsonb_agg");

  private final Walk walk;

  References(Walk walk) {
    this.walk = walk;
  }

  Expr column(Column column, Scope scope) {
    List<String> path = new ArrayList<>();
    if (column.getTable() != null) {
      column.getTable().getNameParts().forEach(part -> path.add(0, walk.parsed.text(part)));
    }
    path.add(walk.parsed.text(column.getColumnName()));
    path.removeIf(part -> part.isEmpty() && path.size() > 1);
    int token = walk.outline.indexAt(walk.parsed.span(column).start());
    while (walk.outline.tokens.is(token + 1, ".")) {
      token += 2;
    }
    return path(path, token, scope);
  }

  /** Resolves {@code c}, {@code t.c}, {@code db.t.c} or {@code t.c.member}, ending at a token. */
  Expr path(List<String> path, int token, Scope scope) {
    Token last = walk.outline.tokens.get(token);
    if (path.size() == 1 && NOT_COLUMNS.contains(last.key())) {
      return Expr.Call.of("", List.of());
    }
    for (int i = path.size() - 2; i >= 0; i--) {
      for (Scope level = scope; level != null; level = level.parent()) {
        walk.spend(1 + level.sources().size() / 4);
        Optional<Source> source = level.source(path.get(i));
        if (source.isPresent()) {
          String name = path.get(i + 1);
          if (source.get().field(name).isEmpty() && takesRow(name)) {
            // PostgreSQL reads c.to_json as to_json(c).
            return Expr.Call.of(
                Words.fold(name), List.copyOf(row(source.get(), level, last.span(), Set.of())));
          }
          Field field =
              source
                  .get()
                  .field(name)
                  .or(() -> positional(name, List.of(source.get())))
                  .orElseGet(() -> source.get().assume(name, last.span(), walk.catalog));
          return member(ref(source.get(), field, level, token), path, i + 2);
        }
      }
    }
    if (path.size() > 1 && !listedAnywhere(path.get(0), scope)) {
      // excluded.c, inserted.c, or a member of an unlisted struct.
      return bare(path.get(path.size() - 1), token, scope);
    }
    return member(bare(path.get(0), token, scope), path, 1);
  }

  /** The fields of {@code *} or {@code t.*}, each with its source. */
  List<Expr.Ref> star(AllColumns star, Scope scope) {
    Span span = walk.parsed.span(star);
    String qualifier =
        star instanceof AllTableColumns all ? walk.parsed.name(all.getTable()).name() : "";
    Scope level = scope;
    while (level != null && !qualifier.isEmpty() && level.source(qualifier).isEmpty()) {
      level = level.parent();
    }
    Scope found = level == null ? scope : level;
    Set<String> except = new HashSet<>();
    Nodes.list(star.getExceptColumns())
        .forEach(c -> except.add(Words.fold(walk.parsed.text(c.getColumnName()))));
    List<Expr.Ref> refs = new ArrayList<>();
    for (Source source :
        found
            .source(qualifier)
            .filter(s -> !qualifier.isEmpty())
            .map(List::of)
            .orElse(found.sources())) {
      refs.addAll(row(source, found, span, except));
    }
    return refs;
  }

  private List<Expr.Ref> row(Source source, Scope level, Span span, Set<String> except) {
    List<Expr.Ref> refs = new ArrayList<>();
    for (Field field : source.relation.fields()) {
      if (except.isEmpty() || !except.contains(Words.fold(field.name()))) {
        Expr.Ref ref = new Expr.Ref(source, field.at(span));

        walk.use(field, span);
        walk.uses.add(new Walk.Use(ref, level.depth()));
        refs.add(ref);
      }
    }
    return refs;
  }

  private Expr bare(String name, int token, Scope scope) {
    Span span = walk.outline.tokens.get(token).span();
    for (Scope level = scope; level != null; level = level.parent()) {
      walk.spend(1 + level.sources().size());
      List<Source> listed = new ArrayList<>();
      List<Field> fields = new ArrayList<>();
      for (Source source : level.sources()) {
        Optional<Field> field = source.field(name);
        if (field.isPresent()) {
          listed.add(source);
          fields.add(field.get());
        }
      }
      if (!listed.isEmpty()) {
        // With USING, one name stands for a column of each side.
        Field first = fields.get(0);
        Field field =
            fields.size() == 1
                ? first
                : new Field(
                    name,
                    first.and(fields).carried(),
                    first.place(),
                    first.and(fields).packs(),
                    first.aliased(),
                    span);
        return ref(fields.size() == 1 ? listed.get(0) : null, field, level, token);
      }
      Optional<Field> numbered = positional(name, level.sources());
      if (numbered.isPresent()) {
        return ref(null, numbered.get(), level, token);
      }
      Field output = level.outputs().get(Words.fold(name));
      if (output != null) {
        walk.outline.set(token, Role.ALIAS);
        return Expr.Call.of("", List.of(ref(null, output, level, token)));
      }
      Optional<Source> whole = wholeRow(name, level);
      if (whole.isPresent()) {
        walk.outline.set(token, Role.ALIAS);
        return Expr.Call.of("", List.copyOf(row(whole.get(), level, span, Set.of())));
      }
      List<Source> open = level.sources().stream().filter(Source::isOpen).toList();
      if (!open.isEmpty()) {
        return assumed(name, open, level, token);
      }
    }
    if (quotedString(token)) {
      walk.outline.set(token, Role.VALUE);
      return new Expr.Const(token, walk.outline.values(token, walk.binds));
    }
    return assumed(name, scope.sources(), scope, token);
  }

  private boolean takesRow(String name) {
    return (walk.dialect == Dialect.POSTGRESQL || walk.dialect == Dialect.UNKNOWN)
        && ROW_FUNCTIONS.contains(Words.fold(name));
  }

  /**
   * Snowflake's {@code $2}. A schema may list columns in another order, so it may be any of them.
   */
  private Optional<Field> positional(String name, List<Source> sources) {
    if (walk.dialect != Dialect.SNOWFLAKE
        || !name.startsWith("$")
        || Ints.tryParse(name.substring(1)) == null) {
      return Optional.empty();
    }
    List<Field> all =
        sources.stream().flatMap(source -> source.relation.fields().stream()).toList();
    walk.spend(all.size());
    return all.stream().findFirst().map(first -> first.and(all));
  }

  private Optional<Source> wholeRow(String name, Scope scope) {
    for (Scope level = scope; level != null; level = level.parent()) {
      Optional<Source> source =
          level
              .source(name)
              .filter(s -> s.table == null || !WITHOUT_ROW_VALUES.contains(walk.dialect));
      if (source.isPresent() || scope.sources().stream().noneMatch(Source::isOpen)) {
        return source;
      }
    }
    return Optional.empty();
  }

  /** SQLite reads a name in double quotes that matches no column as a string. */
  private boolean quotedString(int token) {
    Dialect dialect = walk.dialect;
    Token name = walk.outline.tokens.get(token);
    return (dialect == Dialect.SQLITE || dialect == Dialect.UNKNOWN)
        && name.kind() == Token.Kind.QUOTED_NAME
        && walk.outline.clause(token) != Outline.Clause.SELECT
        && walk.parsed.source().charAt(name.span().start()) == '"'
        && Set.of("=", "<>", "!=", "<", ">", "<=", ">=", "LIKE", ",", "(", "BETWEEN")
            .contains(walk.outline.tokens.key(token - 1))
        && !Set.of("=", "<>", "!=", "<", ">", "LIKE", "IN", "IS")
            .contains(walk.outline.tokens.key(token + 1))
        && walk.outline.clause(token) != Outline.Clause.OTHER;
  }

  private Expr assumed(String name, List<Source> candidates, Scope level, int token) {
    Span span = walk.outline.tokens.get(token).span();
    if (candidates.size() == 1) {
      return ref(
          candidates.get(0), candidates.get(0).assume(name, span, walk.catalog), level, token);
    }
    Rating rating = walk.catalog.rating("", name);
    Set<Origin> carried = new LinkedHashSet<>();
    long packs = 1;
    for (Source source : candidates) {
      Field field = source.assume(name, span, walk.catalog);
      packs = Math.max(packs, field.packs());
      for (Origin origin : field.carried()) {
        if (origin.column().equals(name)) {
          rating =
              rating.max(origin.rating().doubted()).max(walk.catalog.marked(origin.table(), name));
        } else if (source.isOpen()) {
          carried.add(origin);
        }
      }
    }
    carried.add(new Origin("", name, rating));
    return ref(null, new Field(name, carried, null, packs, false, span), level, token);
  }

  /** A member of a struct may be more sensitive than the column that holds it. */
  private Expr member(Expr base, List<String> path, int from) {
    if (from >= path.size() || !(base instanceof Expr.Ref ref)) {
      return base;
    }
    Field field = ref.field();
    String name = path.get(path.size() - 1);
    Set<Origin> carried = new LinkedHashSet<>();
    for (Origin origin : field.carried()) {
      carried.add(origin.atLeast(walk.catalog.rating(origin.table(), name)));
    }
    return new Expr.Ref(
        ref.source(), new Field(name, carried, null, field.packs(), false, field.span()));
  }

  private static boolean listedAnywhere(String name, Scope scope) {
    for (Scope level = scope; level != null; level = level.parent()) {
      if (level.sources().stream().anyMatch(source -> source.field(name).isPresent())) {
        return true;
      }
    }
    return false;
  }

  private Expr.Ref ref(@Nullable Source source, Field field, Scope level, int token) {
    Span span = walk.outline.tokens.get(token).span();
    walk.outline.set(token, field.aliased() ? Role.ALIAS : Role.COLUMN);
    walk.use(field, span);
    Expr.Ref ref = new Expr.Ref(source, field.at(span));
    walk.uses.add(new Walk.Use(ref, level.depth()));
    return ref;
  }
}
