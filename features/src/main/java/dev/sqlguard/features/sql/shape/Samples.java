package dev.sqlguard.features.sql.shape;

import com.google.common.collect.ImmutableSetMultimap;
import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.catalog.Rating;
import dev.sqlguard.features.catalog.Sensitivity;
import dev.sqlguard.features.catalog.Table;
import dev.sqlguard.features.sql.Literal;
import dev.sqlguard.features.text.WordList;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The planner's statistics hold values from users' rows: the commonest, and a histogram's ends. */
final class Samples {
  private static final ImmutableSetMultimap<String, String> WORDS =
      WordList.classes(Samples.class, "samples.txt");
  private static final int MOST_NAMED = 20;

  private Samples() {}

  /** The relation, with each sample standing for the columns that it may be taken from. */
  static Relation traced(Relation relation, Walk walk) {
    if (relation.fields().stream().noneMatch(field -> holdsSample(field, walk.catalog))) {
      return relation;
    }
    List<Field> fields = new ArrayList<>();
    for (Field field : relation.fields()) {
      Set<Origin> carried = new LinkedHashSet<>(field.carried());
      field.carried().stream()
          .filter(origin -> isSample(origin, walk.catalog))
          .forEach(origin -> carried.addAll(sampled(origin, walk)));
      long packs = holdsSample(field, walk.catalog) ? Bounds.NONE : field.packs();
      fields.add(new Field(field.name(), carried, null, packs, field.aliased(), field.span()));
    }
    return new Relation(fields, relation.rows(), Bounds.NONE, Set.of());
  }

  private static boolean holdsSample(Field field, Catalog catalog) {
    return field.carried().stream().anyMatch(origin -> isSample(origin, catalog));
  }

  private static boolean isSample(Origin origin, Catalog catalog) {
    Set<String> columns = WORDS.get(Words.fold(origin.table()));
    return !columns.isEmpty()
        && (origin.column().equals("*") || columns.contains(Words.fold(origin.column())))
        && !catalog.listed(origin.table());
  }

  private static List<Origin> sampled(Origin sample, Walk walk) {
    Catalog catalog = walk.catalog;
    List<String> tables = required(sample, "@table", walk);
    List<String> columns = required(sample, "@column", walk);
    List<Origin> origins = new ArrayList<>();
    for (String table : tables.isEmpty() ? List.of("") : tables) {
      List<String> names = new ArrayList<>(columns);
      if (columns.isEmpty()) {
        catalog
            .table(table)
            .map(Table::columns)
            .orElse(List.of())
            .forEach(c -> names.add(c.name()));
        names.add("*");
      }
      names.forEach(name -> origins.add(new Origin(table, name, catalog.rating(table, name))));
    }
    if (tables.isEmpty() && columns.isEmpty()) {
      // Of every column in the database some are personal, unless the notes say otherwise.
      return List.of(sample.atLeast(new Rating(Sensitivity.PERSONAL, !catalog.madeUp())));
    }
    return origins.stream().filter(o -> o.rating().sensitive()).limit(MOST_NAMED).toList();
  }

  /** The values to which the statement confines the sample's table or column. */
  private static List<String> required(Origin sample, String role, Walk walk) {
    return walk.literals.all().stream()
        .filter(literal -> literal.required() && literal.type() == Literal.Type.STRING)
        .filter(literal -> literal.operator().equals("=") || literal.operator().equals("in"))
        .filter(literal -> literal.table().equalsIgnoreCase(sample.table()))
        .filter(literal -> WORDS.get(role).contains(Words.fold(literal.column())))
        .map(Literal::text)
        .toList();
  }
}
