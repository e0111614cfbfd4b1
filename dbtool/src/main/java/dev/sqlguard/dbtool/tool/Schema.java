package dev.sqlguard.dbtool.tool;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sqlguard.dbtool.run.Snapshots;
import dev.sqlguard.dbtool.run.Sql;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.service.config.snapshot.SchemaIndex;
import dev.sqlguard.service.config.snapshot.Snapshot;
import dev.sqlguard.service.config.snapshot.Snapshot.Table;
import java.util.List;
import java.util.Locale;

/** One reading of the catalog, for the guard and for the model. */
public final class Schema {
  private static final int MOST_MATCHES = 100;

  private final Snapshot snapshot;
  private final Snapshot usable;
  private final TableText names;
  private final String overview;
  private final SchemaIndex index;

  Schema(Snapshots taken) {
    snapshot = taken.whole();
    usable = taken.usable();
    names = new TableText(usable);
    overview = names.overview();
    index = new SchemaIndex(snapshot);
  }

  /** The tables and columns, or a summary if they are too many. */
  public String overview() {
    return overview;
  }

  String textFor(List<String> texts) {
    return index.schemaFor(texts);
  }

  boolean has(String table) {
    return !named(snapshot, table).isEmpty();
  }

  /** Whether the statement uses no table or function that may be newer than this. */
  boolean covers(Sql sql) {
    var shape = sql.analysis().shape();
    return !sql.does(Operation.UNKNOWN)
        && (shape.catalogOnly() || shape.tables().stream().map(Name::name).allMatch(this::has));
  }

  ObjectNode describe(String table) throws Refusal {
    List<Table> found = named(usable, table);
    if (found.size() == 1) {
      return names.details(found.get(0));
    }
    String part = table.strip().toLowerCase(Locale.ROOT);
    List<String> like =
        (found.isEmpty() ? usable.tables() : found)
            .stream()
                .map(names::name)
                .filter(name -> name.toLowerCase(Locale.ROOT).contains(part))
                .toList();
    throw new Refusal(
        found.isEmpty() ? "No table or view has that name." : "Several tables have that name.",
        like.isEmpty()
            ? "Try a shorter part of the name."
            : "%d match: %s%s"
                .formatted(
                    like.size(),
                    String.join(", ", like.subList(0, Math.min(like.size(), MOST_MATCHES))),
                    like.size() > MOST_MATCHES ? ", ..." : ""));
  }

  /** How large the tables are that a statement acts on, as far as the catalog knows. */
  List<String> sizes(Sql sql) {
    return sql.analysis().effects().stream()
        .flatMap(effect -> effect.target().stream())
        .flatMap(target -> named(snapshot, target.qualified()).stream())
        .distinct()
        .map(
            table -> {
              Long rows = table.rows();
              return "Estimate: %s holds %s."
                  .formatted(
                      names.name(table),
                      rows == null ? "an unknown number of rows" : "about " + Prompt.count(rows));
            })
        .toList();
  }

  /** The tables of that name, bare, qualified or quoted; those in the same letter case if any. */
  private List<Table> named(Snapshot among, String given) {
    String name = given.strip();
    List<Table> exact =
        among.tables().stream().filter(table -> names.name(table).equals(name)).toList();
    String bare = name.replace("\"", "").replace("`", "");
    return !exact.isEmpty()
        ? exact
        : among.tables().stream()
            .filter(
                table ->
                    table.name().equalsIgnoreCase(bare)
                        || (table.schema() + "." + table.name()).equalsIgnoreCase(bare))
            .toList();
  }
}
