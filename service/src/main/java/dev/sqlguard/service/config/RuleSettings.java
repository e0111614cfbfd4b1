package dev.sqlguard.service.config;

import static java.util.Map.entry;

import com.google.common.base.CharMatcher;
import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.constraint.Activity;
import dev.sqlguard.features.constraint.Condition;
import dev.sqlguard.features.constraint.Constraints;
import dev.sqlguard.features.constraint.Outlet;
import dev.sqlguard.features.constraint.Reading;
import dev.sqlguard.features.constraint.Rule;
import dev.sqlguard.features.constraint.Scope;
import dev.sqlguard.features.constraint.Target;
import dev.sqlguard.features.constraint.Verb;
import dev.sqlguard.features.request.Limits;
import dev.sqlguard.features.standing.Provisions.Constraint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Compiles the standing constraints of one file, in plain language or typed. */
final class RuleSettings {
  static final String[] KEYS = {
    "name",
    "text",
    "block",
    "ask",
    "tables",
    "columns",
    "data",
    "destinations",
    "environments",
    "roles",
    "except_roles",
    "except_tables",
    "unless"
  };
  static final String[] CONDITIONS = {"max_rows", "filter_on", "has"};

  private static final Map<String, Verb> OPERATIONS =
      Map.ofEntries(
          entry("read", Verb.QUERY),
          entry("return", Verb.RETURN),
          entry("select_star", Verb.STAR),
          entry("write", Verb.WRITE),
          entry("insert", Verb.INSERT),
          entry("update", Verb.UPDATE),
          entry("delete", Verb.DELETE),
          entry("truncate", Verb.TRUNCATE),
          entry("ddl", Verb.DDL),
          entry("create", Verb.CREATE),
          entry("alter", Verb.ALTER),
          entry("drop", Verb.DROP),
          entry("grant", Verb.GRANT),
          entry("call", Verb.CALL),
          entry("export", Verb.EXPORT),
          entry("send", Verb.SEND));
  private static final Map<String, Outlet.Kind> OUTLETS =
      Map.of(
          "trusted",
          Outlet.Kind.INTERNAL,
          "untrusted",
          Outlet.Kind.EXTERNAL,
          "file",
          Outlet.Kind.FILE,
          "mail",
          Outlet.Kind.MAIL,
          "message",
          Outlet.Kind.MESSAGE,
          "upload",
          Outlet.Kind.UPLOAD);
  private static final Map<String, String> DATA =
      Map.of("personal", "personal", "secret", "secret");

  private final Map<String, Setting> names = new HashMap<>();

  Constraint read(Setting item, List<Catalog> catalogs) {
    if (item.isText()) {
      return Constraint.plain("", prose(item));
    }
    Section section = item.section(KEYS);
    String name = section.get("name").map(this::claim).orElse("");
    String form =
        section
            .atMostOne("text", "block", "ask")
            .orElseThrow(() -> item.fault("a constraint needs one of text, block and ask"));
    if (form.equals("text")) {
      if (section.size() > (name.isEmpty() ? 1 : 2)) {
        throw item.fault("only name can go with text; the other keys are for block and ask");
      }
      return Constraint.plain(name, prose(section.require("text")));
    }
    return new Constraint(
        name,
        Constraints.of(typed(form, section, catalogs)),
        true,
        section.nonEmptyList("roles").stream().map(RuleSettings::role).toList(),
        section.list("except_roles").stream().map(RuleSettings::role).toList());
  }

  static String role(Setting setting) {
    if (setting.text().contains("*")) {
      throw setting.fault("name each role; " + setting.text() + " is a pattern");
    }
    return setting.name();
  }

  private String claim(Setting name) {
    name.claim(names, name.text(), "a constraint");
    return name.text();
  }

  private static Reading prose(Setting setting) {
    if (setting.text().length() > Limits.CONSTRAINT_CHARS) {
      throw setting.fault("is longer than " + Limits.CONSTRAINT_CHARS + " characters; split it");
    }
    Reading reading = Constraints.read(setting.text());
    if (!reading.compiled() || reading.rules().isEmpty()) {
      throw setting.fault(
          "does not compile: "
              + (reading.compiled()
                  ? "\"" + setting.text() + "\" forbids nothing for certain"
                  : reading.unknown().get(0).describe())
              + ". Reword it until `sqlguard constraints` accepts it, or write it as a typed rule");
    }
    return reading;
  }

  private static List<Rule> typed(String form, Section section, List<Catalog> catalogs) {
    List<Condition> conditions =
        section.get("unless").map(RuleSettings::conditions).orElse(List.of());
    List<Target> targets = new ArrayList<>(tables(section.nonEmptyList("tables"), catalogs));
    section.nonEmptyList("columns").forEach(item -> targets.add(column(item, catalogs)));
    section
        .nonEmptyList("data")
        .forEach(it -> targets.add(Target.of(Target.Kind.CLASS, it.oneOf(DATA))));
    Activity activity =
        new Activity(
            section.requiredList(form).stream().map(item -> item.oneOf(OPERATIONS)).toList(),
            targets,
            section.nonEmptyList("destinations").stream()
                .map(item -> new Outlet(item.oneOf(OUTLETS), ""))
                .toList(),
            new Scope(
                section.nonEmptyList("environments").stream().map(DatabaseSettings::tier).toList(),
                List.of()));
    if (!activity.outlets().isEmpty()
        && !List.of(Verb.EXPORT, Verb.SEND).containsAll(activity.verbs())) {
      throw section.require("destinations").fault("goes only with export and send");
    }
    for (Setting item : section.list("except_tables")) {
      if (CharMatcher.anyOf("*.").matchesAllOf(item.text())) {
        throw item.fault(item.text() + " would leave the rule no table");
      }
    }
    List<Target> spared = tables(section.list("except_tables"), catalogs);
    List<Activity> exceptions = spared.isEmpty() ? List.of() : List.of(Activity.of().on(spared));
    Stream<Optional<Condition>> each =
        conditions.isEmpty() ? Stream.of(Optional.empty()) : conditions.stream().map(Optional::of);
    return each.map(unless -> rule(form, activity, exceptions, unless)).toList();
  }

  private static Rule rule(
      String form, Activity given, List<Activity> exceptions, Optional<Condition> unless) {
    // A cap is on the rows that come out, not on those that are looked at.
    boolean capped = unless.filter(Condition.MaxRows.class::isInstance).isPresent();
    Activity activity =
        given.doing(
            given.verbs().stream()
                .map(it -> capped && it == Verb.QUERY ? Verb.RETURN : it)
                .toList());
    if (form.equals("ask")) {
      return new Rule.Approval(activity, exceptions, unless);
    }
    return unless.isPresent()
        ? new Rule.Require(activity, exceptions, unless.get())
        : new Rule.Ban(activity, exceptions);
  }

  private static List<Condition> conditions(Setting setting) {
    Section section = setting.section(CONDITIONS);
    List<Condition> all = new ArrayList<>();
    section
        .get("max_rows")
        .ifPresent(it -> all.add(new Condition.MaxRows(it.positiveInteger(), false)));
    for (Setting item : section.list("filter_on")) {
      all.add(
          new Condition.Filter(ProvisionSettings.parts(item, 1, 1, "column").get(0), List.of()));
    }
    List<Condition.Simple> simple =
        Stream.of(Condition.Simple.values()).filter(it -> it != Condition.Simple.FEW).toList();
    section.list("has").forEach(item -> all.add(item.oneOf(simple)));
    if (all.isEmpty()) {
      throw setting.fault("is empty");
    }
    return all;
  }

  private static List<Target> tables(List<Setting> items, List<Catalog> catalogs) {
    List<Target> targets = new ArrayList<>();
    for (Setting item : items) {
      List<String> parts = ProvisionSettings.parts(item, 1, 2, "table or schema.table");
      ProvisionSettings.checkSpelling(item, parts.get(parts.size() - 1), "*", catalogs);
      targets.add(Target.exactly(Target.Kind.TABLE, String.join(".", parts)));
    }
    return targets;
  }

  private static Target column(Setting item, List<Catalog> catalogs) {
    List<String> parts = ProvisionSettings.parts(item, 1, 2, "column or table.column");
    if (parts.size() == 1 || parts.get(0).equals("*")) {
      return Target.exactly(Target.Kind.COLUMN, parts.get(parts.size() - 1));
    }
    ProvisionSettings.checkSpelling(item, parts.get(0), parts.get(1), catalogs);
    return Target.exactly(Target.Kind.COLUMN, String.join(".", parts));
  }
}
