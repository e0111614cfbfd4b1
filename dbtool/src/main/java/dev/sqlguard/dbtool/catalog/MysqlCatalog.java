package dev.sqlguard.dbtool.catalog;

import static dev.sqlguard.dbtool.catalog.Survey.text;

import com.google.common.base.Ascii;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Lexer;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.service.config.snapshot.Snapshot;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Reads {@code information_schema} on MySQL and MariaDB: the connection's database, or every one if
 * it has none. A role sees there only what it has privileges on.
 */
final class MysqlCatalog {
  private MysqlCatalog() {}

  static void read(Survey survey) throws SQLException {
    List<String> current = new ArrayList<>();
    survey.each("SELECT DATABASE()", row -> current.add(text(row, 1)));
    // Plain equality lets the server skip the other databases' files.
    String scope =
        current.contains("")
            ? " NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema') "
            : " = DATABASE() ";
    tables(survey, scope);
    keys(survey, scope);
    triggers(survey, scope);
    routines(survey, scope);
  }

  private static void tables(Survey survey, String scope) throws SQLException {
    survey.each(
        "SELECT table_schema, table_name, table_type, table_rows, table_comment"
            + " FROM information_schema.tables WHERE table_schema"
            + scope,
        row -> {
          boolean view = text(row, 3).endsWith("VIEW");
          Survey.Entry table =
              survey.add(
                  text(row, 1), text(row, 2), view ? Snapshot.Kind.VIEW : Snapshot.Kind.TABLE);
          // InnoDB says 0 until it has sampled a table.
          table.rows = view || row.getLong(4) == 0 ? -1 : row.getLong(4);
          table.comment = view ? "" : text(row, 5);
        });
    // The members of an ENUM or SET are values.
    survey.each(
        "SELECT table_schema, table_name, column_name,"
            + " IF(data_type IN ('enum', 'set'), data_type, column_type), column_comment"
            + " FROM information_schema.columns WHERE table_schema"
            + scope
            + "ORDER BY ordinal_position",
        row ->
            survey
                .of(row)
                .columns
                .add(new Snapshot.Column(text(row, 3), text(row, 4), text(row, 5), null)));
    survey.each(
        "SELECT table_schema, table_name, view_definition"
            + " FROM information_schema.views WHERE table_schema"
            + scope,
        row -> survey.of(row).definition = survey.redacted(text(row, 3)));
  }

  private static void keys(Survey survey, String scope) throws SQLException {
    KeyRows.unique(
        survey,
        "SELECT table_schema, table_name, index_name, column_name"
            + " FROM information_schema.statistics WHERE non_unique = 0 AND table_schema"
            + scope
            + "ORDER BY index_name <> 'PRIMARY', index_name, seq_in_index");
    KeyRows.foreign(
        survey,
        """
        SELECT k.table_schema, k.table_name, k.constraint_name, k.column_name,
          k.referenced_table_name, k.referenced_column_name, r.delete_rule, r.update_rule
        FROM information_schema.key_column_usage k
        LEFT JOIN (SELECT DISTINCT constraint_schema, table_name, constraint_name, delete_rule,
            update_rule FROM information_schema.referential_constraints WHERE constraint_schema
        """
            + scope
            + """
            ) r ON r.constraint_schema = k.table_schema AND r.table_name = k.table_name
              AND r.constraint_name = k.constraint_name
            WHERE k.referenced_table_name IS NOT NULL AND k.table_schema
            """
            + scope
            + "ORDER BY k.ordinal_position");
  }

  private static void triggers(Survey survey, String scope) throws SQLException {
    survey.each(
        "SELECT event_object_schema, event_object_table, trigger_name, action_timing,"
            + " event_manipulation, action_statement"
            + " FROM information_schema.triggers WHERE event_object_schema"
            + scope,
        row ->
            survey
                .of(row)
                .triggers
                .add(
                    new Snapshot.Trigger(
                        text(row, 3),
                        Snapshot.Timing.valueOf(text(row, 4)),
                        List.of(Snapshot.Event.values()).stream()
                            .filter(mentionedIn(text(row, 5)))
                            .toList(),
                        List.of(),
                        survey.redacted(text(row, 6)))));
    List<String> grants = new ArrayList<>();
    survey.each("SHOW GRANTS", row -> grants.add(text(row, 1)));
    if (grants.stream().noneMatch(MysqlCatalog::showsTriggers)) {
      survey.warnings.add(
          "The role has no TRIGGER privilege, so the server may hide triggers and cascades from it."
              + " To check writes, take the snapshot with a role that has it.");
    }
  }

  private static Predicate<Snapshot.Event> mentionedIn(String events) {
    return event -> events.contains(event.name());
  }

  private static boolean showsTriggers(String grant) {
    Tokens tokens = new Tokens(Lexer.tokens(grant, Dialect.MYSQL));
    return tokens.find(0, "TRIGGER", "ALL") >= 0;
  }

  private static void routines(Survey survey, String scope) throws SQLException {
    survey.each(
        "SELECT routine_schema, routine_name, IF(routine_type = 'FUNCTION', data_type, ''),"
            + " routine_body, sql_data_access, is_deterministic, routine_definition"
            + " FROM information_schema.routines WHERE routine_schema"
            + scope
            + "ORDER BY routine_type",
        row ->
            survey.routines.add(
                new Snapshot.Routine(
                    text(row, 1),
                    text(row, 2),
                    "",
                    text(row, 3),
                    Ascii.toLowerCase(text(row, 4)),
                    text(row, 5).startsWith("READS")
                        ? Snapshot.Volatility.STABLE
                        : text(row, 6).equals("YES") && !text(row, 5).startsWith("MODIFIES")
                            ? Snapshot.Volatility.IMMUTABLE
                            : Snapshot.Volatility.VOLATILE,
                    survey.redacted(text(row, 7)))));
  }
}
