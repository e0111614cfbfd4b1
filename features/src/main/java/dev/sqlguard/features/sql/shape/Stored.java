package dev.sqlguard.features.sql.shape;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.catalog.Definition;
import dev.sqlguard.features.catalog.Rating;
import dev.sqlguard.features.catalog.Sensitivity;
import dev.sqlguard.features.catalog.Table;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.code.Body;
import dev.sqlguard.features.sql.parse.Parsed;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import net.sf.jsqlparser.statement.select.Select;

/** Makes the relation of a named table or view. */
final class Stored {

  private Stored() {}

  static Relation relation(Name name, Walk walk) {
    walk.tables.add(name);
    Optional<Table> table = walk.catalog.table(name.name());
    table.ifPresent(
        found -> found.sources().forEach(source -> walk.tables.add(beneath(source, name))));
    if (table.isEmpty() || table.get().viewSql().isEmpty()) {
      return plain(name, walk);
    }
    List<Relation> meant =
        definitions(table.get(), name, walk.catalog).stream()
            .map(each -> each.query().isEmpty() ? plain(each, name, walk) : view(each, name, walk))
            .toList();
    // Without its schema, a name may mean any of the tables and views that share it.
    return meant.size() == 1
        ? meant.get(0)
        : new Relation(
            meant.stream()
                .flatMap(each -> each.fields().stream())
                .map(field -> field.and(List.of()))
                .toList(),
            Bounds.NONE,
            Bounds.NONE,
            Set.of());
  }

  /** The relation of a table, or of a view that is too large to follow. */
  static Relation unfollowed(Name name, Walk walk) {
    List<Field> fields = fields(name, -1, walk.catalog);
    List<Field> hidden = new ArrayList<>();
    for (Definition view : walk.catalog.definitions(name.schema(), name.name())) {
      hidden.addAll(
          Mentioned.relation(Body.ofView(view.query(), walk.parsed.dialect()), name.span(), walk)
              .fields());
    }
    return new Relation(
        fields.stream().map(field -> field.and(hidden)).toList(),
        Bounds.NONE,
        Bounds.NONE,
        Set.of());
  }

  private static List<Definition> definitions(Table view, Name name, Catalog catalog) {
    List<Definition> listed = catalog.definitions(name.schema(), name.name());
    // A view that a statement renamed has no definition under its new name.
    return listed.isEmpty()
        ? List.of(
            new Definition(
                "",
                view.name(),
                Definition.Kind.VIEW,
                view.columns().stream().map(Table.Column::name).toList(),
                view.viewSql(),
                OptionalLong.empty()))
        : listed;
  }

  private static Relation plain(Name name, Walk walk) {
    return new Relation(
        fields(name, walk.literals.mention(name.name()), walk.catalog),
        Bounds.NONE,
        Bounds.NONE,
        Set.of(Relation.Trait.WHOLE));
  }

  /** A table that shares its name with a view has only its own columns. */
  private static Relation plain(Definition table, Name name, Walk walk) {
    Relation all = plain(name, walk);
    return all.with(
        all.fields().stream()
            .filter(
                field ->
                    field.open()
                        || table.columns().isEmpty()
                        || table.columns().stream().anyMatch(field.name()::equalsIgnoreCase))
            .toList());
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

  private static Relation view(Definition view, Name name, Walk walk) {
    String key = view.schema() + "." + view.name();
    if (walk.views.contains(key)) {
      return plain(name, walk);
    }
    Body body = Body.ofView(view.query(), walk.parsed.dialect());
    if (!body.readable() || !walk.mayEnter(key)) {
      return unfollowed(name, walk);
    }
    Walk inner =
        walk.into(
            key,
            new Parsed(
                body.text(),
                body.pieces().get(0).tokens(),
                body.dialect(),
                walk.parsed.deadline()));
    Relation relation = query(inner);
    inner.tables.forEach(
        table -> walk.tables.add(new Name(table.qualifiers(), table.name(), name.span())));
    boolean aligned =
        view.columns().size() == relation.fields().size()
            || relation.fields().stream().anyMatch(Field::open);
    Relation named = aligned ? relation.renamed(view.columns()) : misaligned(relation, view);
    int mention = walk.literals.mention(name.name());
    List<Field> fields = new ArrayList<>();
    for (Field field : named.fields()) {
      Field.Place place = field.place();
      fields.add(
          new Field(
              field.name(),
              marked(labelled(field, view, walk.catalog), view, field.name(), walk.catalog),
              place == null
                  ? new Field.Place(mention, name.name(), field.name())
                  : new Field.Place(mention, place.table(), place.column()),
              field.packs(),
              false,
              name.span()));
    }
    for (Field own : fields(name, mention, walk.catalog)) {
      if (!own.open()
          && walk.catalog.marked(view.name(), own.name()).sensitive()
          && fields.stream().noneMatch(field -> field.name().equalsIgnoreCase(own.name()))) {
        fields.add(own);
      }
    }
    Set<Relation.Trait> traits =
        Sets.intersection(named.traits(), Set.of(Relation.Trait.FEW, Relation.Trait.WHOLE));
    return new Relation(fields, named.rows(), named.records(), traits);
  }

  /** When positions cannot be matched, a declared column that the query lacks may be any of its. */
  private static Relation misaligned(Relation query, Definition view) {
    List<Field> fields = new ArrayList<>(query.fields());
    for (String column : view.columns()) {
      if (!fields.isEmpty() && fields.stream().noneMatch(f -> f.name().equalsIgnoreCase(column))) {
        fields.add(fields.get(0).and(query.fields()).renamed(column));
      }
    }
    return query.with(fields);
  }

  /** A label on a view's column outranks what the query puts there. */
  private static Set<Origin> labelled(Field field, Definition view, Catalog catalog) {
    Optional<Rating> label = catalog.label(view.name(), field.name());
    if (label.isEmpty() || catalog.definitions("", view.name()).size() > 1) {
      return field.carried();
    }
    Set<Origin> carried = new LinkedHashSet<>();
    field.carried().forEach(o -> carried.add(new Origin(o.table(), o.column(), Rating.NONE)));
    carried.add(new Origin(view.name(), field.name(), label.get()));
    return carried;
  }

  /** The operator's mark on a view's column holds whatever the query puts there. */
  private static Set<Origin> marked(
      Set<Origin> origins, Definition view, String column, Catalog catalog) {
    Rating mark = catalog.marked(view.name(), column);
    return mark.sensitive()
        ? ImmutableSet.<Origin>builder()
            .addAll(origins)
            .add(new Origin(view.name(), column, mark))
            .build()
        : origins;
  }

  static Relation query(Walk inner) {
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
