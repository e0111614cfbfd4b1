package dev.sqlguard.features.catalog;

import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The tables of a schema text, which may mix DDL and listings. */
final class Drafts {
  private final Map<String, Draft> tables = new LinkedHashMap<>();

  private Drafts() {}

  static List<Draft> read(String schema) {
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
    ddl.linkTriggers();
    new Listing(drafts, !drafts.tables.isEmpty()).read(listing);
    return List.copyOf(drafts.tables.values());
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
