package dev.sqlguard.dbtool.run;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sqlguard.dbtool.db.Engine;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The start of a result, as much as the caps allow: {@code rows, row_count, truncated}. */
final class Rows {
  /** Room for the fields around the rows. */
  private static final int FRAME_BYTES = 400;

  /** Values are cut to the first of these lengths that lets their row fit. */
  private static final List<Integer> CUTS = List.of(1000, 250, 60);

  private final Engine engine;
  private final Caps caps;
  private final ArrayNode rows = Json.object().arrayNode();
  private int room;
  private boolean more;
  private boolean cut;

  Rows(Engine engine, Caps caps) {
    this.engine = engine;
    this.caps = caps;
    room = caps.bytes() - FRAME_BYTES;
  }

  /** Takes rows until a cap is reached. It moves one row past the last taken, and no further. */
  void take(ResultSet result) throws SQLException {
    List<String> names = names(result.getMetaData());
    while (!more && result.next()) {
      more = rows.size() == caps.rows() || !add(result, names);
    }
  }

  /** How many rows {@link #take} moved over. */
  int seen() {
    return rows.size() + (more ? 1 : 0);
  }

  boolean more() {
    return more;
  }

  ObjectNode toJson() {
    ObjectNode json = Json.object();
    json.set("rows", rows);
    json.put("row_count", rows.size()).put("truncated", more || cut);
    List<String> notes = new ArrayList<>();
    if (more) {
      notes.add(
          rows.size() == caps.rows()
              ? "More rows exist. Narrow the query with WHERE, or aggregate."
              : "More rows exist, but no more fit in %d bytes. Select fewer or shorter columns."
                  .formatted(caps.bytes()));
    }
    if (cut) {
      notes.add("Long values were cut. Read parts of them with substr().");
    }
    return notes.isEmpty() ? json : json.put("note", String.join(" ", notes));
  }

  private boolean add(ResultSet result, List<String> names) throws SQLException {
    if (addIfFits(result, names, Math.max(room, CUTS.get(0)), true)) {
      return true;
    }
    // Only the first row is worth squeezing; a later one is better left out than mangled.
    for (int longest : rows.isEmpty() ? CUTS : CUTS.subList(0, 1)) {
      if (addIfFits(result, names, longest, false)) {
        return true;
      }
    }
    return false;
  }

  private boolean addIfFits(ResultSet result, List<String> names, int longest, boolean whole)
      throws SQLException {
    Cells cells = new Cells(engine, longest);
    ObjectNode row = Json.object();
    for (int i = 0; i < names.size(); i++) {
      row.set(names.get(i), cells.read(result, i + 1));
      if (whole && cells.anyCut()) {
        return false;
      }
    }
    int size = Json.bytes(row) + 1;
    if (size > room) {
      return false;
    }
    rows.add(row);
    room -= size;
    cut |= cells.anyCut();
    return true;
  }

  /** The labels, a repeated one as {@code id_2}, skipping what another column is really called. */
  private static List<String> names(ResultSetMetaData columns) throws SQLException {
    List<String> labels = new ArrayList<>();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      labels.add(columns.getColumnLabel(i));
    }
    Set<String> taken = new HashSet<>(labels);
    List<String> names = new ArrayList<>();
    for (String label : labels) {
      String name = label;
      if (names.contains(label)) {
        for (int n = 2; !taken.add(name); n++) {
          name = label + "_" + n;
        }
      }
      names.add(name);
    }
    return names;
  }
}
