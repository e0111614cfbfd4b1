package dev.sqlguard.features.catalog;

import com.google.common.collect.ImmutableListMultimap;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The tables of a schema text, which may mix DDL and listings. */
final class Drafts {
  private final Map<String, Draft> tables = new LinkedHashMap<>();

  final ImmutableListMultimap.Builder<String, Routine> routines = ImmutableListMultimap.builder();

  private Drafts() {}

  static Drafts read(String schema) {
    Drafts drafts = new Drafts();
    Ddl ddl = new Ddl(schema, drafts);
    List<Piece> pieces = SchemaScanner.scan(schema);
    List<Piece> listing = new ArrayList<>();
    int at = 0;
    while (at < pieces.size()) {
      if (Ddl.starts(pieces, at)) {
        int end = Ddl.end(pieces, at);
        ddl.read(pieces.subList(at, end), commentAbove(pieces, at));
        at = end;
      } else {
        listing.add(pieces.get(at++));
      }
    }

    new Listing(drafts, !drafts.tables.isEmpty()).read(listing);
    return drafts;
  }

  List<Draft> tables() {
    return List.copyOf(tables.values());
  }

  Inventory inventory() {
    ImmutableListMultimap.Builder<String, Definition> definitions = ImmutableListMultimap.builder();
    ImmutableListMultimap.Builder<String, String> heirs = ImmutableListMultimap.builder();
    Map<List<String>, Rating> labels = new HashMap<>();
    tables.forEach(
        (key, table) -> {
          definitions.putAll(key, table.created);
          table.parents.forEach(parent -> heirs.put(Words.fold(parent), table.name));
          table.labels.forEach((column, rating) -> labels.put(List.of(key, column), rating));
        });
    return new Inventory(definitions.build(), routines.build(), heirs.build(), labels);
  }

  Draft table(String name) {
    return tables.computeIfAbsent(Words.fold(name), unused -> new Draft(name));
  }

  private static String commentAbove(List<Piece> pieces, int at) {
    Piece above = Piece.at(pieces, at - 2);
    boolean ownLine = at == 2 || Piece.at(pieces, at - 3).endsLine();
    return above.kind() == Piece.Kind.COMMENT && ownLine ? above.text() : "";
  }
}
