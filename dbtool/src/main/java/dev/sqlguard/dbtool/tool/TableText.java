package dev.sqlguard.dbtool.tool;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.sqlguard.dbtool.run.Json;
import dev.sqlguard.features.text.WordList;
import dev.sqlguard.service.cli.Terminal;
import dev.sqlguard.service.config.snapshot.Snapshot;
import dev.sqlguard.service.config.snapshot.Snapshot.Column;
import dev.sqlguard.service.config.snapshot.Snapshot.ForeignKey;
import dev.sqlguard.service.config.snapshot.Snapshot.Table;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Spells tables for the model, with names as it must write them in SQL. */
final class TableText {
  private static final int LONGEST_OVERVIEW = 6000;
  private static final int LONGEST_COMMENT = 300;
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');
  private static final CharMatcher LOWER =
      CharMatcher.inRange('a', 'z').or(DIGIT).or(CharMatcher.is('_'));

  /** Unquoted, some give no error: PostgreSQL reads {@code FROM user} as the role's name. */
  private static final Set<String> RESERVED = WordList.words(TableText.class, "reserved.txt");

  private final Snapshot snapshot;
  private final boolean postgresql;
  private final String quote;

  TableText(Snapshot snapshot) {
    this.snapshot = snapshot;
    postgresql = snapshot.dialect().equals("postgresql");
    quote = snapshot.dialect().equals("mysql") ? "`" : "\"";
  }

  /** Comments stay out: a tool's description carries more weight with a model than a result. */
  String overview() {
    List<Table> tables = snapshot.tables();
    if (tables.isEmpty()) {
      return "The database has no tables that this role can see.";
    }
    String full = tables.stream().map(this::line).collect(joining("\n"));
    if (full.length() <= LONGEST_OVERVIEW) {
      return "Tables:\n" + full;
    }
    StringBuilder listed = new StringBuilder();
    int shown = 0;
    while (shown < tables.size() && listed.length() < LONGEST_OVERVIEW) {
      listed.append(shown == 0 ? "" : ", ").append(Terminal.escape(name(tables.get(shown++))));
    }
    return "There are %d tables and views. Call describe_table for a table's columns: %s%s"
        .formatted(
            tables.size(),
            listed,
            shown == tables.size()
                ? ""
                : ", and " + (tables.size() - shown) + " more, which it finds by part of a name.");
  }

  ObjectNode details(Table table) {
    ObjectNode json = Json.object().put("table", name(table)).put("kind", lower(table.kind()));
    json.put("estimated_rows", table.rows());
    comment(json, table.comment());
    ArrayNode columns = json.putArray("columns");
    for (Column column : table.columns()) {
      ObjectNode one = columns.addObject().put("name", column.name()).put("type", column.type());
      Snapshot.Label label = column.sensitivity();
      if (label != null && label != Snapshot.Label.NONE) {
        one.put("sensitivity", lower(label));
      }
      comment(one, column.comment());
    }
    ArrayNode keys = json.putArray("keys");
    table.keys().forEach(key -> strings(keys.addArray(), key));
    ArrayNode references = json.putArray("foreign_keys");
    for (ForeignKey key : table.foreignKeys()) {
      ObjectNode one = references.addObject();
      strings(one.putArray("columns"), key.columns());
      strings(one.put("parent", key.parent()).putArray("parent_columns"), key.parentColumns());
      Snapshot.Action action = key.onDelete();
      if (action != null) {
        one.put("on_delete", lower(action));
      }
    }
    return json;
  }

  String name(Table table) {
    boolean bare = !postgresql || table.schema().isEmpty() || table.schema().equals("public");
    return (bare ? "" : quoted(table.schema()) + ".") + quoted(table.name());
  }

  private String line(Table table) {
    String columns =
        table.columns().stream()
            .map(c -> (quoted(c.name()) + " " + c.type()).strip() + reference(table, c))
            .collect(joining(", "));
    return Terminal.escape(
        name(table)
            + "("
            + columns
            + ")"
            + (table.kind() == Snapshot.Kind.TABLE ? "" : " -- view"));
  }

  private String reference(Table table, Column column) {
    return table.foreignKeys().stream()
        .filter(key -> key.columns().equals(List.of(column.name())))
        .map(key -> " REFERENCES " + quoted(key.parent()))
        .collect(joining());
  }

  /** Only PostgreSQL needs quotes to keep a name's capitals. */
  private String quoted(String name) {
    boolean plain =
        !name.isEmpty()
            && !RESERVED.contains(Ascii.toLowerCase(name))
            && !DIGIT.matches(name.charAt(0))
            && LOWER.matchesAllOf(postgresql ? name : Ascii.toLowerCase(name));
    return plain ? name : quote + name.replace(quote, quote + quote) + quote;
  }

  private static void comment(ObjectNode json, String comment) {
    if (!comment.isBlank()) {
      json.put("comment", Ascii.truncate(comment, LONGEST_COMMENT, "..."));
    }
  }

  private static void strings(ArrayNode into, List<String> values) {
    values.forEach(into::add);
  }

  private static String lower(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
