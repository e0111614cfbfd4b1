package dev.sqlguard.dbtool.catalog;

import static dev.sqlguard.dbtool.catalog.Survey.text;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.catalog.Table;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Lexer;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.text.Words;
import dev.sqlguard.service.config.snapshot.Snapshot;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Reads {@code sqlite_master} and the pragmas that describe it. */
final class SqliteCatalog {
  /** SQLite keeps no sizes unless it was analysed, so this many rows are counted at most. */
  private static final int COUNTED = 10_000;

  /** No row takes fewer bytes of the file. */
  private static final int SMALLEST_ROW = 6;

  private static final String OWN = "m.name NOT LIKE 'sqlite\\_%' ESCAPE '\\'";
  private static final String STORED = " m.type = 'table' AND m.rootpage > 0 AND " + OWN;

  private SqliteCatalog() {}

  static void read(Survey survey) throws SQLException {
    List<Survey.Entry> stored = new ArrayList<>();
    List<Survey.Entry> computed = new ArrayList<>();
    survey.each(
        "SELECT name, type, sql, rootpage FROM sqlite_master m WHERE type IN ('table', 'view') AND "
            + OWN,
        row -> {
          boolean view = text(row, 2).equals("view");
          Survey.Entry table =
              survey.add("", text(row, 1), view ? Snapshot.Kind.VIEW : Snapshot.Kind.TABLE);
          table.definition = view ? query(text(row, 3)) : "";
          survey.names.add(Words.fold(table.name));
          (row.getLong(4) > 0 ? stored : computed).add(table);
        });
    columns(survey, STORED);
    for (Survey.Entry table : computed) {
      try {
        columns(
            survey, " m.type <> 'trigger' AND m.name = '" + table.name.replace("'", "''") + "'");
      } catch (SQLException e) {
        // A view of a dropped table, or a virtual table of a missing module, fails the whole query.
        survey.warnings.add("The columns of " + table.name + " could not be read.");
      }
    }
    for (Survey.Entry table : survey.entries()) {
      table.columns.forEach(column -> survey.names.add(Words.fold(column.name())));
    }
    computed.forEach(view -> view.definition = survey.redacted(view.definition));
    comments(survey);
    keys(survey);
    survey.each(
        "SELECT '', t.name, m.name, m.sql FROM sqlite_master m JOIN sqlite_master t"
            + " ON t.name = m.tbl_name COLLATE NOCASE AND t.type <> 'trigger'"
            + " WHERE m.type = 'trigger'",
        row -> survey.of(row).triggers.add(trigger(survey, text(row, 3), text(row, 4))));
    sizes(survey, stored);
  }

  private static void columns(Survey survey, String condition) throws SQLException {
    survey.each(
        "SELECT '', m.name, c.name, c.type FROM sqlite_master m, pragma_table_xinfo(m.name) c"
            + " WHERE c.hidden <> 1 AND"
            + condition
            + " ORDER BY c.cid",
        row ->
            survey.of(row).columns.add(new Snapshot.Column(text(row, 3), text(row, 4), "", null)));
  }

  /** SQLite's only comments are those in the text that made a table. */
  private static void comments(Survey survey) throws SQLException {
    survey.each(
        "SELECT '', name, sql FROM sqlite_master m WHERE (instr(sql, '--') OR instr(sql, '/*')) AND"
            + STORED,
        row -> {
          Catalog written = Catalog.of(text(row, 3), "");
          Survey.Entry table = survey.of(row);
          table.columns.replaceAll(
              column ->
                  new Snapshot.Column(
                      column.name(),
                      column.type(),
                      written
                          .column(table.name, column.name())
                          .map(Table.Column::comment)
                          .orElse(""),
                      null));
        });
  }

  private static void keys(Survey survey) throws SQLException {
    KeyRows.unique(
        survey,
        "SELECT '', m.name, '', c.name FROM sqlite_master m, pragma_table_info(m.name) c"
            + " WHERE c.pk > 0 AND"
            + STORED
            + " ORDER BY c.pk");
    KeyRows.unique(
        survey,
        "SELECT '', m.name, i.name, c.name FROM sqlite_master m, pragma_index_list(m.name) i,"
            + " pragma_index_info(i.name) c WHERE i.\"unique\" AND NOT i.partial AND"
            + STORED
            + " ORDER BY i.name, c.seqno");
    KeyRows.foreign(
        survey,
        "SELECT '', m.name, k.id, k.\"from\", k.\"table\", k.\"to\", k.on_delete, k.on_update"
            + " FROM sqlite_master m, pragma_foreign_key_list(m.name) k WHERE"
            + STORED
            + " ORDER BY k.seq");
  }

  private static String query(String view) {
    Tokens tokens = new Tokens(Lexer.tokens(view, Dialect.SQLITE));
    return view.substring(tokens.get(tokens.find(0, "AS") + 1).span().start());
  }

  private static Snapshot.Trigger trigger(Survey survey, String name, String sql) {
    Tokens tokens = new Tokens(Lexer.tokens(sql, Dialect.SQLITE));
    int event = tokens.find(0, "INSERT", "UPDATE", "DELETE");
    int on = tokens.find(event, "ON");
    int when = tokens.find(on + 2, "WHEN");
    int begin = tokens.find(on + 2, "BEGIN");
    List<String> columns = new ArrayList<>();
    for (int at = event + 2; at < on; at += 2) {
      columns.add(tokens.get(at).text());
    }
    return new Snapshot.Trigger(
        name,
        switch (tokens.key(event - 1)) {
          case "OF" -> Snapshot.Timing.INSTEAD;
          case "AFTER" -> Snapshot.Timing.AFTER;
          default -> Snapshot.Timing.BEFORE;
        },
        List.of(Snapshot.Event.valueOf(tokens.key(event))),
        columns,
        survey.redacted(
            Table.Trigger.guarded(
                when < 0 || when > begin ? "" : tokens.span(when + 1, begin).of(sql),
                tokens.span(begin, tokens.size()).of(sql))));
  }

  private static void sizes(Survey survey, List<Survey.Entry> tables) throws SQLException {
    List<String> statistics = new ArrayList<>();
    survey.each(
        "SELECT name FROM sqlite_master WHERE name = 'sqlite_stat1'",
        row -> statistics.add(text(row, 1)));
    if (!statistics.isEmpty()) {
      survey.each(
          "SELECT '', tbl, max(CAST(stat AS INTEGER)) FROM sqlite_stat1 GROUP BY tbl",
          row -> survey.of(row).rows = row.getLong(3));
    }
    for (Survey.Entry table : tables) {
      if (table.rows < COUNTED) {
        String name = '"' + table.name.replace("\"", "\"\"") + '"';
        survey.each(
            "SELECT count(*) FROM (SELECT 1 FROM " + name + " LIMIT " + COUNTED + ")",
            row -> table.rows = row.getLong(1));
        if (table.rows == COUNTED) {
          estimate(survey, table, name);
        }
      }
    }
  }

  /** The range of the row ids, unless the file is too small for so many rows. */
  private static void estimate(Survey survey, Survey.Entry table, String name) {
    table.rows = -1;
    try {
      survey.each(
          "SELECT (SELECT max(_rowid_) FROM "
              + name
              + ") - (SELECT min(_rowid_) FROM "
              + name
              + ") + 1, page_count * page_size FROM pragma_page_count, pragma_page_size",
          row ->
              table.rows = row.getLong(1) <= row.getLong(2) / SMALLEST_ROW ? row.getLong(1) : -1);
    } catch (SQLException e) {
      survey.warnings.add("The size of " + table.name + " is not known; run ANALYZE.");
    }
  }
}
