package dev.sqlguard.dbtool.catalog;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.catalog.Rating;
import dev.sqlguard.service.config.snapshot.Snapshot;
import dev.sqlguard.service.config.snapshot.Snapshot.Column;
import dev.sqlguard.service.config.snapshot.Snapshot.Label;
import dev.sqlguard.service.config.snapshot.Snapshot.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Marks the columns of a snapshot that look personal or secret. */
final class Labels {
  private Labels() {}

  /** A database's comment can raise a column's label. Only the operator can lower it. */
  static Snapshot guessed(Snapshot snapshot) {
    Catalog commented = Catalog.of(snapshot.schema(), "");
    Catalog bare =
        Catalog.of(map(snapshot, (t, c) -> new Column(c.name(), c.type(), "", null)).schema(), "");
    return map(
        snapshot,
        (table, column) -> {
          Rating rating =
              commented
                  .rating(table.name(), column.name())
                  .max(bare.rating(table.name(), column.name()));
          for (String parent : table.inherits()) {
            rating = rating.max(commented.rating(parent, column.name()));
          }
          // A view's columns are as sensitive as what its query puts in them.
          return table.definition().isEmpty() ? labelled(column, label(rating)) : column;
        });
  }

  /** The fresh snapshot, with the labels that an earlier one gave to the same columns. */
  static Snapshot keeping(Snapshot earlier, Snapshot fresh) {
    Map<List<String>, Label> kept = new HashMap<>();
    for (Table table : earlier.tables()) {
      for (Column column : table.columns()) {
        if (column.sensitivity() != null) {
          kept.put(key(table, column), column.sensitivity());
        }
      }
    }
    return map(
        fresh,
        (table, column) ->
            kept.containsKey(key(table, column))
                ? labelled(column, kept.get(key(table, column)))
                : column);
  }

  private static List<String> key(Table table, Column column) {
    return List.of(table.schema(), table.name(), column.name());
  }

  private static Column labelled(Column column, @Nullable Label label) {
    return new Column(column.name(), column.type(), column.comment(), label);
  }

  private static @Nullable Label label(Rating rating) {
    return switch (rating.sensitivity()) {
      case NONE -> null;
      case PERSONAL -> rating.sure() ? Label.PERSONAL : Label.MAYBE_PERSONAL;
      case SECRET -> rating.sure() ? Label.SECRET : Label.MAYBE_SECRET;
    };
  }

  private static Snapshot map(Snapshot snapshot, BiFunction<Table, Column, Column> change) {
    List<Table> tables =
        snapshot.tables().stream()
            .map(t -> t.withColumns(t.columns().stream().map(c -> change.apply(t, c)).toList()))
            .toList();
    return new Snapshot(
        snapshot.version(), snapshot.dialect(), snapshot.warnings(), tables, snapshot.routines());
  }
}
