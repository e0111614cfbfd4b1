package dev.sqlguard.features.sql.shape;

import com.google.common.collect.Sets;
import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.catalog.Rating;
import dev.sqlguard.features.catalog.Sensitivity;
import dev.sqlguard.features.catalog.Table;
import dev.sqlguard.features.request.InvalidRequestException;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.parse.Parsed;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import net.sf.jsqlparser.statement.select.Select;

/** Makes the relation of a named table or view. */
final class Stored {
  private static final int DEEPEST_VIEW = 16;

  private Stored() {}

  static Relation relation(Name name, Walk walk) {
    walk.tables.add(name);
    Optional<Table> table = walk.catalog.table(name.name());
    table.ifPresent(
        found -> found.sources().forEach(source -> walk.tables.add(beneath(source, name))));
    return table
        .filter(found -> !found.viewSql().isEmpty())
        .flatMap(view -> view(view, name, walk))
        .orElseGet(
            () ->
                new Relation(
                    fields(name, walk.literals.mention(name.name()), walk.catalog),
                    Bounds.NONE,
                    Bounds.NONE,
                    Set.of(Relation.Trait.WHOLE)));
  }

  /** A table's listed columns, and {@code *} if it may have more. */
  static List<Field> fields(Name name, int mention, Catalog catalog) {
    Optional<Table> table = catalog.table(name.name());
    List<Field> fields = new ArrayList<>();
    table.ifPresent(
        found ->
            found
                .columns()
                .forEach(
                    column -> fields.add(field(name, mention, column.name(), column.rating()))));
    if (table.isEmpty() && name.name().endsWith("*")) {
      // BigQuery's wildcard reads every table with that prefix.
      String prefix = Words.fold(name.name().substring(0, name.name().length() - 1));
      for (String match : catalog.tableNames()) {
        if (Words.fold(match).startsWith(prefix) && !match.endsWith("*")) {
          fields.addAll(fields(new Name(name.qualifiers(), match, name.span()), mention, catalog));
        }
      }
    }
    if (table.isEmpty() || table.get().rest().isPresent()) {
      Rating rest =
          SystemTables.holdsSecrets(name)
              ? new Rating(Sensitivity.SECRET, true)
              : catalog.rating(name.name(), "*");
      fields.add(field(name, mention, "*", rest));
    }
    return fields;
  }

  private static Field field(Name table, int mention, String column, Rating rating) {
    return new Field(
        column,
        Set.of(new Origin(table.name(), column, rating)),
        new Field.Place(mention, table.name(), column),
        1,
        false,
        table.span());
  }

  private static Optional<Relation> view(Table view, Name name, Walk walk) {
    if (walk.views.contains(view.name()) || walk.views.size() >= DEEPEST_VIEW) {
      return Optional.empty();
    }
    List<Parsed> statements;
    try {
      statements =
          Parsed.all(
              view.viewSql(), walk.parsed.dialect(), "context.schema", walk.parsed.deadline());
    } catch (InvalidRequestException e) {
      return Optional.empty(); // past a limit: as good as unlisted
    }
    if (statements.isEmpty()) {
      return Optional.empty();
    }
    Walk inner = walk.into(view.name(), statements.get(0));
    Relation relation = query(inner);
    inner.tables.forEach(
        table -> walk.tables.add(new Name(table.qualifiers(), table.name(), name.span())));
    Relation named =
        view.columns().size() == relation.fields().size()
            ? relation.renamed(view.columns().stream().map(Table.Column::name).toList())
            : relation;
    int mention = walk.literals.mention(name.name());
    List<Field> fields = new ArrayList<>();
    for (Field field : named.fields()) {
      Field.Place place = field.place();
      fields.add(
          new Field(
              field.name(),
              field.carried(),
              place == null
                  ? new Field.Place(mention, name.name(), field.name())
                  : new Field.Place(mention, place.table(), place.column()),
              field.packs(),
              false,
              name.span()));
    }
    Set<Relation.Trait> traits =
        Sets.intersection(named.traits(), Set.of(Relation.Trait.FEW, Relation.Trait.WHOLE));
    return Optional.of(new Relation(fields, named.rows(), named.records(), traits));
  }

  private static Relation query(Walk inner) {
    try {
      if (inner.parsed.tree().orElse(null) instanceof Select select) {
        return new Queries(inner).select(select, Scope.ROOT);
      }
    } catch (Walk.Unsupported e) {
      inner.tables.clear();
    }
    Relation guessed = new Sketch(inner, List.of()).read();
    Field any = new Field("*", Set.of(), null, Bounds.NONE, false, inner.parsed.tokens().span());
    return guessed.with(List.of(any.and(guessed.fields())));
  }

  private static Name beneath(String table, Name view) {
    return new Name(List.of(), table, view.span());
  }
}
