package dev.sqlguard.features.flow;

import dev.sqlguard.features.Act;
import dev.sqlguard.features.Situation;
import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.flow.Flow.Channel;
import dev.sqlguard.features.flow.Flow.Destination;
import dev.sqlguard.features.request.Argument;
import dev.sqlguard.features.request.Binds;
import dev.sqlguard.features.request.Call;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.features.sql.SqlAnalyzer;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/** The rows that a command takes from the database, by a query or by a dump. */
final class Embedded {
  /** Parsing here has no deadline, so the work is bounded instead. */
  private static final int MOST_SQL_CHARS = 16 * 1024;

  private static final Set<String> SCHEMA_ONLY = Set.of("--schema-only", "--no-data");
  private static final Set<String> WITH_VALUE =
      Set.of("-h", "-u", "-P", "-U", "-d", "-F", "-n", "-T", "-w", "--host", "--user", "--where");

  private final Situation situation;
  private final SqlRoutes sqlRoutes;
  private final Route route;
  private int parsed;

  Embedded(Situation situation, SqlRoutes sqlRoutes, Route route) {
    this.sqlRoutes = sqlRoutes;
    this.situation = situation;
    this.route = route;
  }

  /** Reads {@code word} if it is SQL, and says whether it was. */
  boolean query(Piece word) {
    String sql = word.text().startsWith("\\copy") ? " " + word.text().substring(1) : word.text();
    if (sql.strip().indexOf(' ') < 0) {
      return false;
    }
    if (parsed + sql.length() > MOST_SQL_CHARS) {
      route.rows.add(Cargo.UNKNOWN);
      return false;
    }
    if (!SqlAnalyzer.isSql(sql, situation.dialect())) {
      return false;
    }
    parsed += sql.length();
    Call call = new Call("", "", List.of(new Argument(word.arg(), sql)), Binds.NONE, List.of());
    Act act =
        new Act(
            call,
            SqlAnalyzer.analyze(call, situation.dialect(), situation.catalog(), Deadline.NONE));
    Route inner = new Route();
    sqlRoutes.read(act, inner, OptionalLong.empty());
    inner.rows.forEach(cargo -> route.rows.add(cargo.at(word.arg(), word.span())));
    for (Destination each : inner.destinations) {
      route.add(new Destination(each.channel(), each.text(), word.arg(), word.span()));
    }
    return true;
  }

  /** Reads the arguments of pg_dump, mysqldump or the like. */
  void dump(String program, List<Piece> words) {
    boolean postgres = program.startsWith("pg_");
    boolean schemaOnly = false;
    List<Piece> tables = new ArrayList<>();
    List<Piece> operands = new ArrayList<>();
    for (int i = 0; i < words.size(); i++) {
      Piece word = words.get(i);
      String text = word.text();
      String option = i > 0 ? words.get(i - 1).text() : "";
      schemaOnly |= SCHEMA_ONLY.contains(text) || text.equals(postgres ? "-s" : "-d");
      if (text.startsWith("--file=") || text.startsWith("--result-file=")) {
        route.sendTo(word.from(text.indexOf('=') + 1), Channel.FILE);
      } else if (text.startsWith("--table=")) {
        tables.add(word.from(text.indexOf('=') + 1));
      } else if (option.equals(postgres ? "-f" : "-r") || option.equals("--file")) {
        route.sendTo(word, Channel.FILE);
      } else if (postgres && (option.equals("-t") || option.equals("--table"))) {
        tables.add(word);
      } else if (!text.startsWith("-") && !WITH_VALUE.contains(option)) {
        operands.add(word);
      }
    }
    if (!postgres && operands.size() > 1) {
      tables.addAll(operands.subList(1, operands.size()));
    }
    if (!schemaOnly && !words.isEmpty()) {
      tables(tables, words.get(words.size() - 1));
    }
  }

  /** Adds every row of the tables named, or of all tables when none is. */
  void tables(List<Piece> named, Piece where) {
    Catalog catalog = situation.catalog();
    List<String> names =
        named.isEmpty()
            ? catalog.tableNames()
            : named.stream()
                .map(each -> each.text().substring(each.text().lastIndexOf('.') + 1))
                .toList();
    route.rows.add(Columns.wholeTables(catalog, names, where.arg(), where.span()));
  }
}
