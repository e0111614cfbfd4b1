package dev.sqlguard.service.rules;

import static java.util.stream.Collectors.joining;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.sql.Indirect;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.RowChange;
import dev.sqlguard.features.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;

/** Words how much one statement changes: the size of its table, and the tables beyond. */
final class Extent {
  private final List<Indirect> indirect;
  private final Catalog catalog;

  Extent(Statement statement, Catalog catalog) {
    this.catalog = catalog;
    indirect =
        statement.indirect().stream()
            .filter(c -> c.via() != Indirect.Via.VIEW || !c.table().equalsIgnoreCase(c.from()))
            .toList();
  }

  /** Such as ": all of about 48,000 rows, and through a cascade lines"; empty without a size. */
  String of(RowChange change) {
    return change.beneath().size() == 1
        ? of(catalog.rows("", change.beneath().keySet().iterator().next()), change.table())
        : of(change.table());
  }

  String of(Name table) {
    return of(catalog.rows(table.schema(), table.name()), table);
  }

  private String of(OptionalLong rows, Name table) {
    if (rows.isEmpty()) {
      return "";
    }
    StringBuilder text =
        new StringBuilder(String.format(Locale.ROOT, ": all of about %,d row", rows.getAsLong()));
    text.append(rows.getAsLong() == 1 ? "" : "s");
    for (Indirect.Via via : Indirect.Via.values()) {
      String tables = tables(table.name(), via);
      text.append(tables.isEmpty() ? "" : ", and through a " + word(via) + " " + tables);
    }
    return text.toString();
  }

  /** Adds one finding for each table or function that sets other changes off. */
  void report(String arg, Report report) {
    List<String> reported = new ArrayList<>();
    for (Indirect change : indirect) {
      if (reported.contains(change.from())) {
        continue;
      }
      reported.add(change.from());
      List<String> parts = new ArrayList<>();
      for (Indirect.Via via : Indirect.Via.values()) {
        String tables = tables(change.from(), via);
        if (!tables.isEmpty()) {
          parts.add(tables + ", through a " + word(via));
        }
      }
      String start =
          change.via() == Indirect.Via.FUNCTION ? "Using %s changes " : "Changing %s also changes ";
      report.add(
          Code.INDIRECT_CHANGE.finding(
              start.formatted(Report.brief(change.from())) + String.join("; ", parts) + ".",
              "Check that those changes are wanted too."),
          arg,
          change.span());
    }
  }

  private String tables(String from, Indirect.Via via) {
    return Report.brief(
        indirect.stream()
            .filter(change -> change.via() == via && change.from().equalsIgnoreCase(from))
            .map(Indirect::table)
            .distinct()
            .collect(joining(", ")));
  }

  private static String word(Indirect.Via via) {
    return via.name().toLowerCase(Locale.ROOT);
  }
}
