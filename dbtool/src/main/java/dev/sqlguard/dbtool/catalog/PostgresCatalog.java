package dev.sqlguard.dbtool.catalog;

import static dev.sqlguard.dbtool.catalog.Survey.text;

import dev.sqlguard.features.catalog.Table;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Lexer;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.service.config.snapshot.Snapshot;
import dev.sqlguard.service.config.snapshot.Snapshot.Event;
import dev.sqlguard.service.config.snapshot.Snapshot.Timing;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads {@code pg_catalog}, which every role may read whole. */
final class PostgresCatalog {
  private static final String OWN_SCHEMA =
      "n.nspname <> 'information_schema' AND n.nspname !~ '^pg_'";
  private static final String RELATION =
      " JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace AND "
          + OWN_SCHEMA
          + " AND c.relkind IN ('r', 'p', 'f', 'v', 'm') ";
  private static final Map<Event, Integer> EVENT_BITS =
      Map.of(Event.INSERT, 4, Event.DELETE, 8, Event.UPDATE, 16, Event.TRUNCATE, 32);
  private static final int BEFORE_BIT = 2;
  private static final int INSTEAD_BIT = 64;
  private static final Map<String, String> ACTIONS =
      Map.of("c", "CASCADE", "n", "SET NULL", "d", "SET DEFAULT");

  private interface Restore extends AutoCloseable {
    @Override
    void close() throws SQLException;
  }

  private PostgresCatalog() {}

  static void read(Survey survey) throws SQLException {
    List<String> path = new ArrayList<>();
    survey.each(
        "SELECT pg_catalog.quote_literal(pg_catalog.current_setting('search_path'))",
        row -> path.add(text(row, 1)));
    // With no path, definitions name the schema of everything, whichever role reads them.
    searchPath(survey, "''");
    try (Restore unused = () -> searchPath(survey, path.get(0))) {
      tables(survey);
      keys(survey);
      triggers(survey);
      rules(survey);
      routines(survey);
    }
  }

  private static void searchPath(Survey survey, String literal) throws SQLException {
    survey.each("SELECT pg_catalog.set_config('search_path', " + literal + ", false)", row -> {});
  }

  private static void tables(Survey survey) throws SQLException {
    survey.each(
        """
        WITH RECURSIVE family(top, member) AS (
          SELECT oid, oid FROM pg_catalog.pg_class WHERE relkind IN ('r', 'p', 'f', 'm')
          UNION SELECT top, inhrelid FROM family JOIN pg_catalog.pg_inherits ON inhparent = member),
        size AS (
          SELECT top, sum(CASE WHEN m.relkind = 'p' THEN 0
            WHEN m.reltuples > 0 THEN m.reltuples::float8
            ELSE nullif(pg_catalog.pg_stat_get_live_tuples(m.oid), 0) END)::bigint AS estimate
          FROM family JOIN pg_catalog.pg_class m ON m.oid = member GROUP BY top)
        SELECT n.nspname, c.relname, c.relkind, coalesce(nullif(size.estimate, 0), -1),
          pg_catalog.obj_description(c.oid, 'pg_class'),
          CASE WHEN c.relkind IN ('v', 'm') THEN pg_catalog.pg_get_viewdef(c.oid, true) END,
          ARRAY(SELECT p.relname::text FROM pg_catalog.pg_inherits i
            JOIN pg_catalog.pg_class p ON p.oid = i.inhparent WHERE i.inhrelid = c.oid ORDER BY 1)
        FROM pg_catalog.pg_class c LEFT JOIN size ON size.top = c.oid
        """
            + RELATION,
        row -> {
          Snapshot.Kind kind =
              switch (text(row, 3)) {
                case "v" -> Snapshot.Kind.VIEW;
                case "m" -> Snapshot.Kind.MATERIALIZED_VIEW;
                default -> Snapshot.Kind.TABLE;
              };
          Survey.Entry table = survey.add(text(row, 1), text(row, 2), kind);
          table.rows = row.getLong(4);
          table.comment = text(row, 5);
          String query = survey.redacted(text(row, 6));
          table.definition = query.endsWith(";") ? query.substring(0, query.length() - 1) : query;
          table.inherits.addAll(list(row, 7));
        });
    survey.each(
        """
        SELECT n.nspname, c.relname, a.attname, pg_catalog.format_type(a.atttypid, a.atttypmod),
          d.description
        FROM pg_catalog.pg_attribute a JOIN pg_catalog.pg_class c ON c.oid = a.attrelid
        """
            + RELATION
            + """
            LEFT JOIN pg_catalog.pg_description d ON d.objoid = c.oid AND d.objsubid = a.attnum
              AND d.classoid = 'pg_catalog.pg_class'::regclass
            WHERE a.attnum > 0 AND NOT a.attisdropped ORDER BY c.oid, a.attnum
            """,
        row ->
            survey
                .of(row)
                .columns
                .add(new Snapshot.Column(text(row, 3), text(row, 4), text(row, 5), null)));
  }

  private static void keys(Survey survey) throws SQLException {
    // A partial index, or a parent's whose children may repeat a value, proves nothing.
    survey.each(
        "SELECT n.nspname, c.relname, "
            + columns("c.oid", "(i.indkey::int2[])[0:i.indnkeyatts - 1]")
            + " FROM pg_catalog.pg_index i JOIN pg_catalog.pg_class c ON c.oid = i.indrelid"
            + RELATION
            + """
            WHERE i.indisunique AND i.indisvalid AND i.indpred IS NULL AND i.indexprs IS NULL
              AND (c.relkind = 'p' OR NOT c.relhassubclass)
            ORDER BY i.indisprimary DESC, 3
            """,
        row -> survey.of(row).keys.add(list(row, 3)));
    survey.each(
        "SELECT n.nspname, c.relname, "
            + columns("c.oid", "k.conkey")
            + ", p.relname, "
            + columns("p.oid", "k.confkey")
            + ", k.confdeltype, k.confupdtype"
            + " FROM pg_catalog.pg_constraint k JOIN pg_catalog.pg_class c ON c.oid = k.conrelid"
            + RELATION
            + "JOIN pg_catalog.pg_class p ON p.oid = k.confrelid WHERE k.contype = 'f'",
        row ->
            survey
                .of(row)
                .foreignKeys
                .add(
                    new Snapshot.ForeignKey(
                        list(row, 3),
                        text(row, 4),
                        list(row, 5),
                        Survey.action(ACTIONS.getOrDefault(text(row, 6), "")),
                        Survey.action(ACTIONS.getOrDefault(text(row, 7), "")))));
  }

  private static void triggers(Survey survey) throws SQLException {
    survey.each(
        "SELECT n.nspname, c.relname, t.tgname, t.tgtype, "
            + columns("c.oid", "t.tgattr::int2[]")
            + """
            , pg_catalog.format('PERFORM %I.%I()', s.nspname, p.proname),
              CASE WHEN t.tgqual IS NOT NULL THEN pg_catalog.pg_get_triggerdef(t.oid, true) END
            FROM pg_catalog.pg_trigger t JOIN pg_catalog.pg_class c ON c.oid = t.tgrelid
            """
            + RELATION
            + """
            JOIN pg_catalog.pg_proc p ON p.oid = t.tgfoid
            JOIN pg_catalog.pg_namespace s ON s.oid = p.pronamespace
            WHERE NOT (t.tgisinternal AND s.nspname = 'pg_catalog') AND t.tgenabled <> 'D'
            """,
        row -> {
          int type = row.getInt(4);
          Timing timing =
              (type & INSTEAD_BIT) != 0
                  ? Timing.INSTEAD
                  : (type & BEFORE_BIT) != 0 ? Timing.BEFORE : Timing.AFTER;
          List<Event> events =
              Stream.of(Event.values())
                  .filter(event -> (type & EVENT_BITS.getOrDefault(event, 0)) != 0)
                  .toList();
          survey
              .of(row)
              .triggers
              .add(
                  new Snapshot.Trigger(
                      text(row, 3),
                      timing,
                      events,
                      list(row, 5),
                      Table.Trigger.guarded(
                          condition(survey.redacted(text(row, 7))), text(row, 6))));
        });
  }

  private static String condition(String trigger) {
    if (trigger.isEmpty()) {
      return "";
    }
    Tokens tokens = new Tokens(Lexer.tokens(trigger, Dialect.POSTGRESQL));
    int open = tokens.find(0, "WHEN") + 1;
    return tokens.span(open, tokens.next(open)).of(trigger);
  }

  private static void rules(Survey survey) throws SQLException {
    survey.each(
        """
        SELECT n.nspname, c.relname, r.rulename, r.is_instead,
          CASE r.ev_type WHEN '2' THEN 'UPDATE' WHEN '3' THEN 'INSERT' ELSE 'DELETE' END,
          pg_catalog.pg_get_ruledef(r.oid, true)
        FROM pg_catalog.pg_rewrite r JOIN pg_catalog.pg_class c ON c.oid = r.ev_class
        """
            + RELATION
            + "WHERE r.ev_type <> '1' AND r.ev_enabled <> 'D'",
        row ->
            survey
                .of(row)
                .triggers
                .add(
                    new Snapshot.Trigger(
                        text(row, 3),
                        row.getBoolean(4) ? Timing.INSTEAD : Timing.AFTER,
                        List.of(Event.valueOf(text(row, 5))),
                        List.of(),
                        actions(survey.redacted(text(row, 6))))));
  }

  private static String actions(String rule) {
    if (rule.isEmpty()) {
      return "";
    }
    Tokens tokens = new Tokens(Lexer.tokens(rule, Dialect.POSTGRESQL));
    int does = tokens.find(0, "DO");
    int where = tokens.find(0, "WHERE");
    return Table.Trigger.guarded(
        where < 0 || where > does ? "" : tokens.span(where + 1, does).of(rule),
        tokens.span(does + (tokens.is(does + 1, "INSTEAD") ? 2 : 1), tokens.size()).of(rule));
  }

  private static void routines(Survey survey) throws SQLException {
    // A body in the standard's form is not in prosrc, and a default argument may call a function.
    survey.each(
        """
        SELECT n.nspname, p.proname, pg_catalog.pg_get_function_identity_arguments(p.oid),
          pg_catalog.pg_get_function_result(p.oid),
          CASE WHEN p.prokind = 'a' THEN 'aggregate' ELSE l.lanname END,
          CASE p.provolatile WHEN 'i' THEN 'IMMUTABLE' WHEN 's' THEN 'STABLE' ELSE 'VOLATILE' END,
          CASE WHEN l.lanname IN ('sql', 'plpgsql') THEN p.prosrc END,
          CASE WHEN l.lanname = 'sql' AND p.prosrc = '' THEN pg_catalog.pg_get_functiondef(p.oid) END,
          pg_catalog.pg_get_expr(p.proargdefaults, 0)
        FROM pg_catalog.pg_proc p JOIN pg_catalog.pg_language l ON l.oid = p.prolang
        JOIN pg_catalog.pg_namespace n ON n.oid = p.pronamespace AND
        """
            + OWN_SCHEMA,
        row -> {
          String body = survey.redacted(text(row, 7)) + standardBody(survey.redacted(text(row, 8)));
          String defaults = survey.redacted(text(row, 9));
          survey.routines.add(
              new Snapshot.Routine(
                  text(row, 1),
                  text(row, 2),
                  text(row, 3),
                  text(row, 4),
                  text(row, 5),
                  Snapshot.Volatility.valueOf(text(row, 6)),
                  body.isEmpty() || !defaults.contains("(")
                      ? body
                      : "SELECT " + defaults + "; " + body));
        });
  }

  private static String standardBody(String definition) {
    if (definition.isEmpty()) {
      return "";
    }
    Tokens tokens = new Tokens(Lexer.tokens(definition, Dialect.POSTGRESQL));
    int start = tokens.find(0, "BEGIN", "RETURN");
    return start < 0 ? "" : definition.substring(tokens.get(start).span().start());
  }

  /** SQL for the names of the columns whose numbers an array holds, in its order. */
  private static String columns(String table, String numbers) {
    return "ARRAY(SELECT a.attname::text FROM pg_catalog.unnest("
        + numbers
        + ") WITH ORDINALITY u(number, place) JOIN pg_catalog.pg_attribute a ON a.attrelid = "
        + table
        + " AND a.attnum = u.number ORDER BY u.place)";
  }

  private static List<String> list(ResultSet row, int column) throws SQLException {
    return List.of((String[]) row.getArray(column).getArray());
  }
}
