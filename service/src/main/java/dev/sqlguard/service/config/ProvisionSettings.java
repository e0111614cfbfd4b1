package dev.sqlguard.service.config;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.catalog.Mark;
import dev.sqlguard.features.catalog.Sensitivity;
import dev.sqlguard.features.catalog.Table;
import dev.sqlguard.features.standing.Provisions;
import dev.sqlguard.features.text.NamePattern;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Reads what may be said of one database or of all: constraints, columns and functions. */
final class ProvisionSettings {
  static final String[] SENSITIVITIES = {"personal", "secret", "not_sensitive"};

  private static final CharMatcher NOT_IN_NAMES = CharMatcher.anyOf("\"'`[](),;%?");

  private final RuleSettings rules = new RuleSettings();

  /** Reads a section. Names are checked for spelling against {@code catalogs}. */
  Provisions read(Section section, List<Catalog> catalogs) {
    return new Provisions(
        section.list("constraints").stream().map(item -> rules.read(item, catalogs)).toList(),
        section.get("sensitive_columns").map(it -> marks(it, catalogs)).orElse(List.of()),
        section.list("trusted_functions").stream()
            .map(ProvisionSettings::function)
            .collect(Collectors.toUnmodifiableSet()));
  }

  /** The parts of a dotted name, of which there must be from {@code least} to {@code most}. */
  static List<String> parts(Setting setting, int least, int most, String form) {
    List<String> parts = Splitter.on('.').trimResults().splitToList(setting.name());
    if (parts.size() < least
        || parts.size() > most
        || parts.contains("")
        || NOT_IN_NAMES.matchesAnyOf(setting.text())) {
      throw setting.fault(
          setting.text()
              + " must be one name of the form "
              + form
              + ", without SQL quotes, and with * as its only wildcard");
    }
    return parts;
  }

  /** A schema may list only some tables, so only a near miss is taken for a mistake. */
  static void checkSpelling(Setting setting, String table, String column, List<Catalog> catalogs) {
    List<Table> tables = catalogs.stream().flatMap(it -> it.table(table).stream()).toList();
    if (tables.isEmpty()) {
      refuseNearMiss(
          setting, table, catalogs.stream().flatMap(it -> it.tableNames().stream()).toList());
    } else if (catalogs.stream().allMatch(it -> it.column(table, column).isEmpty())) {
      refuseNearMiss(
          setting,
          column,
          tables.stream().flatMap(it -> it.columns().stream()).map(Table.Column::name).toList());
    }
  }

  private static void refuseNearMiss(Setting setting, String name, List<String> known) {
    Optional<String> near = Spelling.nearest(name, known);
    if (new NamePattern(name).exact() && near.isPresent()) {
      throw setting.fault("the schema has no " + name + "; did you mean " + near.get() + "?");
    }
  }

  private static List<Mark> marks(Setting setting, List<Catalog> catalogs) {
    Section section = setting.section(SENSITIVITIES);
    List<Mark> marks = new ArrayList<>();
    Map<List<NamePattern>, Setting> seen = new HashMap<>();
    for (String key : SENSITIVITIES) {
      Sensitivity sensitivity =
          key.equals("not_sensitive")
              ? Sensitivity.NONE
              : Sensitivity.valueOf(Ascii.toUpperCase(key));
      for (Setting item : section.list(key)) {
        List<String> parts = parts(item, 2, 3, "table.column (or \"*.column\", or table.*)");
        String table = parts.get(parts.size() - 2);
        String column = parts.get(parts.size() - 1);
        Mark mark = Mark.of(table, column, sensitivity);
        if (mark.table().spelled() + mark.column().spelled() == 0) {
          throw item.fault(item.text() + " would cover every column");
        }
        if (parts.size() == 3 && sensitivity == Sensitivity.NONE) {
          throw item.fault("a table is known by its name in every schema, so leave the schema out");
        }
        Setting first = seen.put(List.of(mark.table(), mark.column()), item);
        if (first != null && !first.path().equals(item.path())) {
          throw item.fault(
              item.text() + " is already under " + first.path() + ", on line " + first.line());
        }
        checkSpelling(item, table, column, catalogs);
        marks.add(mark);
      }
    }
    return List.copyOf(marks);
  }

  private static String function(Setting setting) {
    List<String> parts = parts(setting, 1, 3, "function or schema.function");
    if (setting.text().contains("*")) {
      throw setting.fault("name each function; a pattern would trust those made later too");
    }
    return Ascii.toLowerCase(String.join(".", parts));
  }
}
