package dev.sqlguard.features.sql;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Reading;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.request.Argument;
import dev.sqlguard.features.request.Binds;
import dev.sqlguard.features.request.Call;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.features.request.InvalidRequestException;
import dev.sqlguard.features.request.Limits;
import dev.sqlguard.features.sql.code.Consequences;
import dev.sqlguard.features.sql.effect.Interpretation;
import dev.sqlguard.features.sql.find.Commands;
import dev.sqlguard.features.sql.find.SqlText;
import dev.sqlguard.features.sql.parse.Parsed;
import dev.sqlguard.features.sql.shape.Shapes;
import dev.sqlguard.features.text.WordList;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Finds a call's SQL and says what it does. */
public final class SqlAnalyzer {
  private static final Set<String> DATABASE_TOOLS =
      WordList.words(SqlAnalyzer.class, "database-tools.txt");
  private static final Set<String> SEARCH_TOOLS =
      WordList.words(SqlAnalyzer.class, "search-tools.txt");

  private final Dialect dialect;

  private final Deadline deadline;
  private final String field;
  private Catalog catalog;
  private int statementCount;

  private SqlAnalyzer(Dialect dialect, Catalog catalog, Deadline deadline, String field) {
    this.dialect = dialect;
    this.catalog = catalog;
    this.deadline = deadline;
    this.field = field;
  }

  /** One script for each SQL argument, and for each other argument that is SQL. */
  public static List<Script> analyze(
      Call call, Dialect dialect, Catalog catalog, Deadline deadline) {
    return analyze(call, "action", dialect, catalog, deadline);
  }

  /**
   * The scripts of the call that stands at {@code field} of the request. SQL quoted in a shell
   * command is a script of its own, whose source has the argument's path and the unquoted text.
   */
  public static List<Script> analyze(
      Call call, String field, Dialect dialect, Catalog catalog, Deadline deadline) {
    SqlAnalyzer analyzer = new SqlAnalyzer(dialect, catalog, deadline, field);
    List<Script> scripts = new ArrayList<>();
    for (Argument argument : call.sql()) {
      if (!isProse(call, argument, dialect)) {
        scripts.add(analyzer.script(argument, call.binds(), false));
      }
    }
    for (Argument argument : call.others()) {
      deadline.check();
      if (isSql(argument.text(), dialect)) {
        scripts.add(analyzer.script(argument, call.binds(), true));
      } else {
        for (String sql : Commands.sqlIn(argument.text(), dialect)) {
          scripts.add(analyzer.script(new Argument(argument.path(), sql), Binds.NONE, true));
        }
      }
    }
    return List.copyOf(scripts);
  }

  /** Whether {@code text} is a SQL statement rather than prose. */
  public static boolean isSql(String text, Dialect dialect) {
    return SqlText.isSql(Commands.withoutBackslash(text), dialect);
  }

  /** Whether a {@code query} is words for a search, given to a tool that is no database. */
  private static boolean isProse(Call call, Argument argument, Dialect dialect) {
    List<String> tool = Words.singulars(call.tool());
    String text = argument.text();
    if (Words.fold(argument.path() + call.tool()).contains("sql")
        || !Collections.disjoint(tool, DATABASE_TOOLS)
        || isSql(text, dialect)) {
      return false;
    }
    if (!Collections.disjoint(tool, SEARCH_TOOLS)) {
      return true;
    }
    return call.database().isEmpty()
        && !tool.contains("query")
        && !SqlText.mayBeSql(text)
        && !text.contains(";")
        && !text.stripLeading().startsWith("#");
  }

  private Script script(Argument argument, Binds binds, boolean stray) {
    String path = field + ".args." + argument.path();
    String text = Commands.withoutBackslash(argument.text());
    Interpretation worst =
        Interpretation.worst(text, dialect, catalog.trustedFunctions(), path, deadline);
    Reading reading = worst.reading();
    statementCount += reading.statements().size();
    if (statementCount > Limits.STATEMENTS) {
      throw new InvalidRequestException(
          path, "brings the call past the limit of " + Limits.STATEMENTS + " statements");
    }
    List<Statement> statements = new ArrayList<>();
    for (int i = 0; i < reading.statements().size(); i++) {
      Tokens tokens = reading.statements().get(i);
      List<Effect> effects = worst.effects().get(i);
      Parsed parsed = new Parsed(text, tokens, reading.dialect(), deadline);
      Shape shape = Shapes.of(parsed, dialect, effects, catalog, binds);
      Statement statement = Consequences.of(tokens, effects, shape, dialect, catalog, deadline);
      catalog = statement.after(catalog);
      statements.add(statement);
    }
    return new Script(argument, List.copyOf(statements), stray);
  }
}
