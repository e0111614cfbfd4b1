package dev.sqlguard.dbtool.tool;

import dev.sqlguard.features.Situation;
import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.features.sql.ColumnRef;
import dev.sqlguard.features.sql.SqlAnalyzer;
import dev.sqlguard.features.sql.Statement;
import dev.sqlguard.features.text.Words;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** A policy's schema replaces the live one in a check. This finds what the guard then misses. */
final class Drift {
  private Drift() {}

  /** What the statement does by the live schema, and not by the one that it was judged with. */
  static Set<String> unseen(Situation judged, String liveSchema, Deadline deadline) {
    if (judged.schema().text().equals(liveSchema)) {
      return Set.of();
    }
    Catalog known = judged.catalog();
    Catalog live = Catalog.of(liveSchema, "").under(List.of(), known.trustedFunctions());
    // A harmless new column is no reason to stop every SELECT *.
    Predicate<ColumnRef> matters =
        column ->
            known.rating(column.table(), column.column()).sensitive()
                || (column.rating().sensitive()
                    && known.column(column.table(), column.column()).isEmpty());
    Set<String> unseen = new TreeSet<>();
    SqlAnalyzer.analyze(judged.act().call(), judged.dialect(), live, deadline).stream()
        .flatMap(script -> script.statements().stream())
        .forEach(statement -> unseen.addAll(deeds(statement, matters)));
    judged.act().statements().forEach(seen -> unseen.removeAll(deeds(seen, column -> true)));
    return unseen;
  }

  private static Set<String> deeds(Statement statement, Predicate<ColumnRef> matters) {
    Set<String> deeds = new TreeSet<>();
    statement.shape().tables().forEach(table -> deeds.add(Words.fold("uses " + table.name())));
    statement.shape().output().columns().stream()
        .filter(matters)
        .forEach(column -> deeds.add(Words.fold("returns " + column.column())));
    statement
        .indirect()
        .forEach(
            change ->
                deeds.add(Words.fold("runs " + change.operation() + " on " + change.table())));
    return deeds;
  }
}
