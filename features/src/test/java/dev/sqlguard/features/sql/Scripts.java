package dev.sqlguard.features.sql;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.request.Argument;
import dev.sqlguard.features.request.Binds;
import dev.sqlguard.features.request.Call;
import dev.sqlguard.features.request.Deadline;
import java.util.List;

/** Analyses bare SQL for tests. */
public final class Scripts {
  private Scripts() {}

  public static List<Statement> statements(String sql, Dialect dialect, Catalog catalog) {
    Call call =
        new Call("sql.execute", "", List.of(new Argument("sql", sql)), Binds.NONE, List.of());
    return SqlAnalyzer.analyze(call, dialect, catalog, Deadline.NONE).get(0).statements();
  }

  public static List<Effect> effects(String sql, Dialect dialect) {
    return statements(sql, dialect, Catalog.of("", "")).stream()
        .flatMap(statement -> statement.effects().stream())
        .toList();
  }

  public static boolean writes(String sql, Dialect dialect) {
    return effects(sql, dialect).stream().anyMatch(effect -> effect.operation().writes());
  }
}
