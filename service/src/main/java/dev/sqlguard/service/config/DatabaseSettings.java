package dev.sqlguard.service.config;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.catalog.SchemaText;
import dev.sqlguard.features.environment.EnvironmentNames;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.standing.Database;
import dev.sqlguard.features.standing.Databases;
import dev.sqlguard.features.standing.Databases.Unlisted;
import dev.sqlguard.service.config.snapshot.Snapshot;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the databases of a policy file, and their schemas. */
final class DatabaseSettings {
  static final String[] KEYS = {
    "aliases",
    "environment",
    "dialect",
    "schema",
    "schema_file",
    "catalog",
    "notes",
    "constraints",
    "sensitive_columns",
    "trusted_functions"
  };

  private static final List<String> ENVIRONMENTS =
      List.of("production", "staging", "dev", "test", "qa", "uat", "sandbox", "non-production");

  private DatabaseSettings() {}

  static Databases read(Section top, ProvisionSettings provisions) {
    List<Database> all = new ArrayList<>();
    Map<String, Setting> names = new HashMap<>();
    top.get("databases")
        .map(Setting::entries)
        .orElse(Map.of())
        .forEach(
            (name, value) -> {
              if (value.isText() && !value.items().isEmpty()) {
                throw name.fault(
                    "\""
                        + name.text()
                        + "\" stands where a database's name should, so its"
                        + " settings must follow it, indented, starting with environment");
              }
              Section section = value.section(KEYS);
              Stream.concat(Stream.of(name), section.list("aliases").stream())
                  .forEach(each -> each.claim(names, Databases.key(each.text()), "a database"));
              all.add(database(name.text(), section, provisions));
            });
    Unlisted unlisted =
        top.get("unlisted_databases")
            .map(it -> it.oneOf(List.of(Unlisted.values())))
            .orElse(all.isEmpty() ? Unlisted.CONTEXT : Unlisted.PRODUCTION);
    if (all.isEmpty() && unlisted != Unlisted.CONTEXT) {
      throw top.require("unlisted_databases").fault("needs at least one entry under databases");
    }
    Databases listed = new Databases(all, Optional.empty(), unlisted);
    Optional<Database> fallback =
        top.get("default_database")
            .map(name -> named(name, listed))
            .or(() -> all.stream().findFirst().filter(unused -> all.size() == 1));
    return new Databases(all, fallback, unlisted);
  }

  static Database named(Setting name, Databases databases) {
    return databases
        .named(name.text())
        .orElseThrow(
            () ->
                name.fault(
                    name.text()
                        + " is not under databases"
                        + Spelling.advice(
                            name.text(), databases.all().stream().map(Database::name).toList())));
  }

  static List<Catalog> catalogs(List<Database> databases) {
    return databases.stream()
        .flatMap(it -> it.schema().map(schema -> Catalog.of(schema.text(), it.notes())).stream())
        .toList();
  }

  private static Database database(String name, Section section, ProvisionSettings provisions) {
    Setting environment = section.require("environment");
    tier(environment);
    Optional<Dialect> dialect = section.get("dialect").map(DatabaseSettings::dialect);
    String notes = section.get("notes").map(Setting::text).orElse("");
    Optional<String> source = section.atMostOne("schema", "schema_file", "catalog");
    Optional<String> schema = Optional.empty();
    if (source.equals(Optional.of("catalog"))) {
      Snapshot snapshot = snapshot(section.require("catalog"));
      Dialect taken = Dialect.named(snapshot.dialect());
      if (dialect.orElse(taken) != taken) {
        throw section.require("dialect").fault("the snapshot is of " + snapshot.dialect());
      }
      dialect = Optional.of(taken);
      schema = Optional.of(snapshot.schema());
    } else if (source.isPresent()) {
      schema = Optional.of(schema(source.get(), section.require(source.get()), notes));
    }
    return new Database(
        name,
        section.list("aliases").stream().map(Setting::name).toList(),
        environment.text(),
        dialect,
        schema.map(SchemaText::new),
        notes,
        provisions.read(section, schema.map(text -> Catalog.of(text, notes)).stream().toList()));
  }

  /** The usual word for an environment. */
  static String tier(Setting label) {
    return EnvironmentNames.ofLabel(label.text()).orElseThrow(() -> label.unknown(ENVIRONMENTS));
  }

  private static Dialect dialect(Setting setting) {
    Dialect dialect = Dialect.named(setting.text());
    if (dialect == Dialect.UNKNOWN && !setting.text().equalsIgnoreCase("other")) {
      throw setting.unknown(
          Stream.of(Dialect.values())
              .map(each -> each == Dialect.UNKNOWN ? "other" : each.name().toLowerCase(Locale.ROOT))
              .toList());
    }
    return dialect;
  }

  private static String schema(String key, Setting setting, String notes) {
    String text = setting.text();
    if (key.equals("schema_file")) {
      Path file = path(setting);
      try {
        text = SavedFiles.text(file).strip();
      } catch (PolicyException e) {
        throw setting.fault(String.valueOf(e.getMessage()));
      }
      if (text.startsWith("{")) {
        throw setting.fault(file + " holds JSON; a snapshot goes under catalog");
      }
    } else if (text.chars().noneMatch(c -> c == '(' || c == ',') && text.contains(".")) {
      throw setting.fault("looks like a file's name; use schema_file, or catalog for a snapshot");
    }
    if (Catalog.of(text, notes).tableNames().isEmpty()) {
      throw setting.fault("holds no table; give CREATE TABLE statements, or orders(id, total)");
    }
    return text;
  }

  private static Snapshot snapshot(Setting setting) {
    try {
      return Snapshot.read(path(setting));
    } catch (IOException e) {
      throw setting.fault(String.valueOf(e.getMessage()));
    }
  }

  private static Path path(Setting setting) {
    try {
      return setting.file().resolveSibling(setting.text());
    } catch (InvalidPathException e) {
      throw setting.fault("is not a path: " + e.getReason());
    }
  }
}
