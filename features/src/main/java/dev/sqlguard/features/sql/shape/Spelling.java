package dev.sqlguard.features.sql.shape;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.catalog.Table;
import dev.sqlguard.features.sql.ColumnRef;
import dev.sqlguard.features.sql.Literal;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Output;
import dev.sqlguard.features.sql.RowChange;
import dev.sqlguard.features.sql.Term;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Spells tables and columns as the schema does, so that letter case changes nothing later. */
final class Spelling {
  private final Catalog catalog;
  private final Map<String, String> columns = new HashMap<>();

  Spelling(Catalog catalog, Collection<Name> tables) {
    this.catalog = catalog;
    for (Name table : tables) {
      for (Table.Column column :
          catalog.table(table.name()).map(Table::columns).orElse(List.of())) {
        columns.putIfAbsent(Words.fold(column.name()), column.name());
      }
    }
  }

  /** Respells each of {@code things}, in order. */
  static <T> List<T> all(Collection<T> things, UnaryOperator<T> respell) {
    List<T> all = new ArrayList<>(things);
    all.replaceAll(respell);
    return List.copyOf(all);
  }

  Name of(Name table) {
    return new Name(table.qualifiers(), table(table.name()), table.span());
  }

  Term of(Term term) {
    return switch (term.kind()) {
      case TABLE -> new Term(term.kind(), table(term.text()), term.span());
      case COLUMN -> new Term(term.kind(), column(term.text()), term.span());
      default -> term;
    };
  }

  ColumnRef of(ColumnRef ref) {
    return new ColumnRef(
        table(ref.table()), column(ref.column()), ref.sensitivity(), ref.sure(), ref.span());
  }

  Literal of(Literal it) {
    return new Literal(
        it.text(),
        it.type(),
        it.role(),
        table(it.table()),
        column(it.column()),
        it.operator(),
        it.key(),
        it.required(),
        it.span());
  }

  RowChange of(RowChange it) {
    return new RowChange(
        it.operation(),
        of(it.table()),
        all(it.columns(), this::column),
        it.breadth(),
        it.maxRows(),
        it.beneath(),
        it.span());
  }

  Output of(Output it) {
    return new Output(
        all(it.columns(), this::of),
        it.maxRows(),
        it.maxRecords(),
        it.likelyFew(),
        it.limited(),
        it.aggregated(),
        it.star(),
        it.maxSensitiveRecords());
  }

  private String table(String name) {
    return catalog.table(name).map(Table::name).orElse(name);
  }

  private String column(String name) {
    return columns.getOrDefault(Words.fold(name), name);
  }
}
