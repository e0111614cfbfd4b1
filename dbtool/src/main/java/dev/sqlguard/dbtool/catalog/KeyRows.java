package dev.sqlguard.dbtool.catalog;

import static dev.sqlguard.dbtool.catalog.Survey.text;

import dev.sqlguard.service.config.snapshot.Snapshot;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gathers keys from queries that give a row a column: schema, table, key's name, column. */
final class KeyRows {
  private record Key(Survey.Entry table, String name) {}

  private KeyRows() {}

  /** A key with an unnamed column is over an expression, and is left out. */
  static void unique(Survey survey, String sql) throws SQLException {
    grouped(survey, sql, 1)
        .forEach(
            (key, rows) -> {
              if (!column(rows, 0).contains("")) {
                key.table().keys.add(column(rows, 0));
              }
            });
  }

  /** Each row goes on with the parent, its column, and the actions on delete and on update. */
  static void foreign(Survey survey, String sql) throws SQLException {
    grouped(survey, sql, 5)
        .forEach(
            (key, rows) ->
                key.table()
                    .foreignKeys
                    .add(
                        new Snapshot.ForeignKey(
                            column(rows, 0),
                            rows.get(0).get(1),
                            column(rows, 2).contains("") ? List.of() : column(rows, 2),
                            Survey.action(rows.get(0).get(3)),
                            Survey.action(rows.get(0).get(4)))));
  }

  private static Map<Key, List<List<String>>> grouped(Survey survey, String sql, int width)
      throws SQLException {
    Map<Key, List<List<String>>> keys = new LinkedHashMap<>();
    survey.each(
        sql,
        row -> {
          List<String> cells = new ArrayList<>();
          for (int i = 0; i < width; i++) {
            cells.add(text(row, 4 + i));
          }
          keys.computeIfAbsent(new Key(survey.of(row), text(row, 3)), key -> new ArrayList<>())
              .add(cells);
        });
    return keys;
  }

  private static List<String> column(List<List<String>> rows, int index) {
    return rows.stream().map(row -> row.get(index)).toList();
  }
}
