package dev.sqlguard.service.config;

import com.google.common.base.Ascii;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.standing.Allowance;
import dev.sqlguard.features.standing.Database;
import dev.sqlguard.features.standing.Databases;
import dev.sqlguard.features.standing.Provisions;
import dev.sqlguard.features.text.NamePattern;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the exceptions of a policy file, and refuses any that is not narrow. */
final class ExceptionSettings {
  static final String[] KEYS = {"name", "roles", "databases", "operations", "tables", "waives"};

  private static final List<Operation> OPERATIONS =
      List.of(
          Operation.INSERT,
          Operation.UPDATE,
          Operation.DELETE,
          Operation.TRUNCATE,
          Operation.CREATE,
          Operation.ALTER,
          Operation.DROP,
          Operation.MAINTENANCE);
  private static final Set<String> DEFAULT_SCHEMAS = Set.of("", "public", "dbo", "main");
  private static final int SHORTEST_PATTERN = 3;

  private ExceptionSettings() {}

  static List<Allowance> read(Section top, Databases databases, Provisions common) {
    Map<String, Setting> names = new HashMap<>();
    List<Allowance> all = new ArrayList<>();
    for (Setting item : top.list("exceptions")) {
      Section section = item.section(KEYS);
      Setting name = section.require("name");
      name.claim(names, name.text(), "an exception");
      Set<Database> where =
          set(section.requiredList("databases"), it -> DatabaseSettings.named(it, databases));
      List<String> waivable =
          Stream.concat(Stream.of(common), where.stream().map(Database::provisions))
              .flatMap(provisions -> provisions.constraints().stream())
              .map(Provisions.Constraint::name)
              .filter(each -> !each.isEmpty())
              .toList();
      all.add(
          new Allowance(
              name.text(),
              set(section.requiredList("roles"), RuleSettings::role),
              where,
              set(section.requiredList("operations"), it -> it.oneOf(OPERATIONS)),
              section.requiredList("tables").stream().map(ExceptionSettings::tables).toList(),
              set(section.list("waives"), it -> waived(it, waivable))));
    }
    return List.copyOf(all);
  }

  private static Allowance.Tables tables(Setting setting) {
    List<String> parts = ProvisionSettings.parts(setting, 1, 2, "schema.table or table");
    String schema = parts.size() == 2 ? parts.get(0) : "";
    NamePattern table = new NamePattern(parts.get(parts.size() - 1));
    if (schema.contains("*")) {
      throw setting.fault(setting.text() + " is too broad: name the schema");
    }
    if (DEFAULT_SCHEMAS.contains(Ascii.toLowerCase(schema))
        && !table.exact()
        && table.spelled() < SHORTEST_PATTERN) {
      throw setting.fault(
          setting.text()
              + " is too broad: name the tables, a schema of their own such as analytics.*,"
              + " or a part of their names such as tmp_*");
    }
    return new Allowance.Tables(schema, table.text());
  }

  private static String waived(Setting name, List<String> known) {
    if (!known.contains(name.text())) {
      throw name.fault(
          "no constraint on these databases has the name "
              + name.text()
              + Spelling.advice(name.text(), known));
    }
    return name.text();
  }

  private static <T> Set<T> set(List<Setting> items, Function<Setting, T> reader) {
    return items.stream().map(reader).collect(Collectors.toUnmodifiableSet());
  }
}
