package dev.sqlguard.features.catalog;

import com.google.common.collect.ImmutableListMultimap;
import java.util.List;
import java.util.Map;

/**
 * What a schema's DDL says besides columns and keys, by folded name.
 *
 * @param heirs the partitions and children of each table
 * @param labels the operator's rating of a table's column
 */
record Inventory(
    ImmutableListMultimap<String, Definition> definitions,
    ImmutableListMultimap<String, Routine> routines,
    ImmutableListMultimap<String, String> heirs,
    Map<List<String>, Rating> labels) {
  Inventory withoutRoutines() {
    return new Inventory(definitions, ImmutableListMultimap.of(), heirs, labels);
  }
}
