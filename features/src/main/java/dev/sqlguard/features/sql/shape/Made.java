package dev.sqlguard.features.sql.shape;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.catalog.Rating;
import dev.sqlguard.features.catalog.Table;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Describes the tables that a statement leaves behind, so that later ones can be traced. */
final class Made {
  private static final Set<Effect.ObjectKind> RELATIONS =
      Set.of(Effect.ObjectKind.TABLE, Effect.ObjectKind.TEMPORARY_TABLE, Effect.ObjectKind.VIEW);

  private Made() {}

  static List<Table> by(Walk walk, List<Effect> effects, Relation result) {
    List<Table> made = new ArrayList<>();
    for (Effect effect : effects) {
      if (effect.operation() == Operation.CREATE && RELATIONS.contains(effect.kind())) {
        effect
            .target()
            .ifPresent(
                name ->
                    made.add(created(walk, name, effect.kind() == Effect.ObjectKind.VIEW, result)));
      }
    }
    for (Walk.Copy copy : walk.copied) {
      if (copy.rows().fields().stream().anyMatch(Field::sensitive)) {
        made.add(filled(existing(walk.catalog, copy.table(), copy.table()), copy.rows().fields()));
      }
    }
    renamed(walk).ifPresent(made::add);
    return List.copyOf(made);
  }

  private static Table created(Walk walk, Name name, boolean view, Relation result) {
    Tokens tokens = walk.parsed.tokens();
    int after = walk.outline.indexAt(name.span().end() - 1) + 1;
    List<String> names = new ArrayList<>();
    if (tokens.is(after, "(") && !tokens.is(after + 1, "SELECT") && !tokens.is(after + 1, "LIKE")) {
      for (int at = after; at > 0; at = tokens.find(at + 1, ",")) {
        if (!Set.of("PRIMARY", "FOREIGN", "UNIQUE", "CHECK", "CONSTRAINT")
            .contains(tokens.key(at + 1))) {
          names.add(tokens.get(at + 1).text());
        }
      }
    }
    List<Field> fields = result.renamed(names).fields();
    boolean known =
        walk.parsed.tree().isPresent()
            ? fields.stream().noneMatch(Field::open)
            : fields.isEmpty() && !names.isEmpty();
    List<Table.Column> columns =
        (fields.isEmpty() ? names.stream() : Stream.<String>empty())
            .map(column -> new Table.Column(column, "", walk.catalog.rating(name.name(), column)))
            .toList();
    List<String> sources =
        view
            ? walk.tables.stream()
                .map(Name::name)
                .filter(t -> !t.equalsIgnoreCase(name.name()))
                .distinct()
                .toList()
            : List.of();
    // IF NOT EXISTS may do nothing, and another schema may hold a table of the same name.
    Table base =
        walk.catalog
            .table(name.name())
            .map(old -> existing(walk.catalog, old.name(), old.name()))
            .orElse(
                new Table(
                    name.name(),
                    columns,
                    List.of(),
                    List.of(),
                    "",
                    List.of(),
                    known ? Optional.empty() : Optional.of(Rating.NONE),
                    sources));
    return filled(
        new Table(
            base.name(),
            base.columns(),
            List.of(),
            base.foreignKeys(),
            "",
            base.triggers(),
            base.rest(),
            view ? sources : base.sources()),
        fields);
  }

  private static Table existing(Catalog catalog, String table, String name) {
    return catalog
        .table(table)
        .map(
            old ->
                new Table(
                    name,
                    old.columns(),
                    old.keys(),
                    old.foreignKeys(),
                    old.viewSql(),
                    old.triggers(),
                    old.rest(),
                    old.sources()))
        .orElse(
            new Table(
                name,
                List.of(),
                List.of(),
                List.of(),
                "",
                List.of(),
                Optional.of(catalog.rating(table, "*")),
                List.of()));
  }

  private static Table filled(Table table, List<Field> fields) {
    Map<String, Table.Column> columns = new LinkedHashMap<>();
    table.columns().forEach(column -> columns.put(Words.fold(column.name()), column));
    Optional<Rating> rest = table.rest();
    for (Field field : fields) {
      Rating rating = field.carried().stream().map(Origin::rating).reduce(Rating.NONE, Rating::max);
      if (field.open() || field.name().isEmpty()) {
        rest =
            field.open() || rating.sensitive()
                ? Optional.of(rest.orElse(Rating.NONE).max(rating))
                : rest;
      } else {
        columns.merge(
            Words.fold(field.name()),
            new Table.Column(field.name(), "", rating),
            (old, added) ->
                new Table.Column(
                    old.name(), old.comment(), old.rating().max(rating), old.textual()));
      }
    }
    return new Table(
        table.name(),
        List.copyOf(columns.values()),
        table.keys(),
        table.foreignKeys(),
        table.viewSql(),
        table.triggers(),
        rest,
        table.sources());
  }

  /** A renamed table or column is as sensitive as it was. */
  private static Optional<Table> renamed(Walk walk) {
    Tokens tokens = walk.parsed.tokens();
    int rename =
        tokens.is(0, "ALTER", "TABLE") || tokens.is(0, "RENAME") ? tokens.find(0, "RENAME") : -1;
    int to = rename < 0 ? -1 : tokens.find(rename, "TO");
    if (to < 0 || walk.tables.isEmpty()) {
      return Optional.empty();
    }
    String table = walk.tables.get(0).name();
    String name = tokens.get(tokens.is(to + 2, ".") ? to + 3 : to + 1).text();
    if (rename == 0 || to == rename + 1) {
      return Optional.of(existing(walk.catalog, table, name));
    }
    String column = tokens.get(to - 1).text();
    Origin origin = new Origin(table, column, walk.catalog.rating(table, column));
    return Optional.of(
        filled(
            existing(walk.catalog, table, table),
            List.of(new Field(name, Set.of(origin), null, 1, false, tokens.span()))));
  }
}
