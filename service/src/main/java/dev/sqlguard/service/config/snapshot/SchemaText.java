package dev.sqlguard.service.config.snapshot;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.sqlguard.service.config.snapshot.Snapshot.Column;
import dev.sqlguard.service.config.snapshot.Snapshot.Event;
import dev.sqlguard.service.config.snapshot.Snapshot.ForeignKey;
import dev.sqlguard.service.config.snapshot.Snapshot.Kind;
import dev.sqlguard.service.config.snapshot.Snapshot.Routine;
import dev.sqlguard.service.config.snapshot.Snapshot.Table;
import dev.sqlguard.service.config.snapshot.Snapshot.Timing;
import dev.sqlguard.service.config.snapshot.Snapshot.Trigger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Spells a snapshot as the DDL that the analysis reads. Every name is quoted and every definition
 * is dollar-quoted, so that no text from the database can end a statement or start another.
 */
final class SchemaText {
  private static final int LONGEST_COMMENT = 200;
  private static final CharMatcher CONTROL = CharMatcher.javaIsoControl();
  private static final CharMatcher PLAIN =
      CharMatcher.inRange('a', 'z').or(CharMatcher.inRange('0', '9')).or(CharMatcher.is('_'));

  private static final Splitter WORDS =
      Splitter.on(CONTROL.or(CharMatcher.whitespace()).or(CharMatcher.anyOf("'\\")))
          .omitEmptyStrings();
  private static final int MOST_DIGITS = 2;

  private final StringBuilder out = new StringBuilder();

  private SchemaText() {}

  static String of(Snapshot snapshot) {
    SchemaText text = new SchemaText();
    snapshot.tables().forEach(text::table);
    snapshot.routines().forEach(text::routine);
    return text.out.toString();
  }

  private void table(Table table) {
    String name = name(table.name());
    List<String> items = new ArrayList<>();
    table.columns().forEach(column -> items.add(name(column.name()) + type(column.type())));
    table.keys().forEach(key -> items.add("UNIQUE " + names(key)));
    table.foreignKeys().forEach(key -> items.add(foreignKey(key)));
    String qualified = qualified(table.schema(), table.name());
    statement(
        "CREATE "
            + words(table.kind())
            + " "
            + qualified
            + " ("
            + String.join(", ", items)
            + ")"
            + (table.rows() == null ? "" : " WITH (estimated_rows = " + table.rows() + ")")
            + (table.kind() == Kind.TABLE ? "" : " AS " + body(table.definition())));
    table
        .inherits()
        .forEach(parent -> statement("ALTER TABLE " + name + " INHERIT " + name(parent)));
    comment("TABLE " + name, table.comment());
    for (Column column : table.columns()) {
      String target = "COLUMN " + name + "." + name(column.name());
      comment(target, column.comment());
      if (column.sensitivity() != null) {
        String label = Ascii.toLowerCase(column.sensitivity().name());
        statement("SECURITY LABEL FOR sqlguard ON " + target + " IS '" + label + "'");
      }
    }
    table.triggers().forEach(trigger -> trigger(name, trigger));
  }

  private static String foreignKey(ForeignKey key) {
    return "FOREIGN KEY "
        + names(key.columns())
        + " REFERENCES "
        + name(key.parent())
        + (key.parentColumns().isEmpty() ? "" : " " + names(key.parentColumns()))
        + action("DELETE", key.onDelete())
        + action("UPDATE", key.onUpdate());
  }

  private static String action(String event, Snapshot.@Nullable Action action) {
    return action == null ? "" : " ON " + event + " " + words(action);
  }

  private void trigger(String table, Trigger trigger) {
    String of = trigger.columns().stream().map(SchemaText::name).collect(joining(", "));
    String events =
        trigger.events().stream()
            .map(event -> event == Event.UPDATE && !of.isEmpty() ? "UPDATE OF " + of : event.name())
            .collect(joining(" OR "));
    String timing = trigger.timing() == Timing.INSTEAD ? "INSTEAD OF" : trigger.timing().name();
    statement(
        "CREATE TRIGGER "
            + name(trigger.name())
            + " "
            + timing
            + " "
            + events
            + " ON "
            + table
            + " AS "
            + body(trigger.body()));
  }

  private void routine(Routine routine) {
    statement(
        (routine.returns().isEmpty() ? "CREATE PROCEDURE " : "CREATE FUNCTION ")
            + qualified(routine.schema(), routine.name())
            + Signature.of(routine, SchemaText::name)
            + " LANGUAGE "
            + name(routine.language())
            + " "
            + routine.volatility()
            + " AS "
            + body(routine.body()));
  }

  private void comment(String target, String comment) {
    String line = WORDS.splitToStream(comment).filter(word -> !isValue(word)).collect(joining(" "));
    if (!line.isEmpty()) {
      int end = Math.min(line.codePointCount(0, line.length()), LONGEST_COMMENT);
      statement(
          "COMMENT ON "
              + target
              + " IS '"
              + line.substring(0, line.offsetByCodePoints(0, end))
              + "'");
    }
  }

  /** The analysis lets a schema account for a value. A comment must not plant an address or id. */
  private static boolean isValue(String word) {
    return word.contains("@")
        || word.contains("://")
        || word.startsWith("/")
        || CharMatcher.inRange('0', '9').countIn(word) > MOST_DIGITS;
  }

  private void statement(String text) {
    out.append(text).append(";\n");
  }

  /** The analysis needs only a type's first word; a user's type could be named like a keyword. */
  private static String type(String type) {
    String lower = Ascii.toLowerCase(type.substring(type.indexOf('.') + 1));
    int end = PLAIN.negate().indexIn(lower);
    String word = end < 0 ? lower : lower.substring(0, end);
    return word.isEmpty() ? "" : " " + name(word);
  }

  private static String body(String text) {
    String tag = "$q$";
    for (int i = 0; (text + "$").contains(tag); i++) {
      tag = "$q" + i + "$";
    }
    return tag + text + tag;
  }

  private static String words(Enum<?> constant) {
    return constant.name().replace('_', ' ');
  }

  private static String qualified(String schema, String name) {
    return schema.isEmpty() ? name(name) : name(schema) + "." + name(name);
  }

  private static String names(List<String> names) {
    return names.stream().map(SchemaText::name).collect(joining(", ", "(", ")"));
  }

  private static String name(String name) {
    String quoted = '"' + name.replace("\"", "\"\"") + '"';
    // A dot inside plain quotes is read as BigQuery's, which separates the parts of a name.
    if (CONTROL.matchesNoneOf(name) && name.indexOf('.') < 0) {
      return quoted;
    }
    StringBuilder escaped = new StringBuilder("U&");
    quoted
        .chars()
        .forEach(
            c ->
                escaped.append(
                    c == '\\' || CONTROL.matches((char) c)
                        ? String.format(Locale.ROOT, "\\%04X", c)
                        : String.valueOf((char) c)));
    return escaped.toString();
  }
}
