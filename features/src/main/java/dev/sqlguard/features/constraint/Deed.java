package dev.sqlguard.features.constraint;

import dev.sqlguard.features.catalog.Sensitivity;
import dev.sqlguard.features.flow.Flow;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Name;
import dev.sqlguard.features.sql.Statement;
import dev.sqlguard.features.standing.Visit;
import java.util.List;
import java.util.Optional;

/**
 * One small thing that an action does. Rules are held against each deed alone, so that an exception
 * for one table or address covers nothing else in the action.
 *
 * @param certain false when it is only suspected
 * @param through the cascade, trigger or view by which it happens; empty when it is direct
 */
record Deed(Kind kind, Item item, boolean certain, Site site, String through) {
  Deed(Kind kind, Item item, boolean certain, Site site) {
    this(kind, item, certain, site, "");
  }

  enum Kind {
    /** A table is read. */
    SCAN,
    /** A column is used, if only in a filter or a count. */
    USE,
    /** A column's values come out. */
    REVEAL,
    INSERT,
    UPDATE,
    DELETE,
    TRUNCATE,
    CREATE,
    ALTER,
    DROP,
    PRIVILEGE,
    SETTING,
    LOCK,
    MAINTENANCE,
    FILE_ACCESS,
    SIDE_EFFECT,
    /** SQL that writes rows to a file or program. */
    DUMP,
    /** May be anything. */
    UNKNOWN,
    FILE,
    MAIL,
    MESSAGE,
    UPLOAD,
    SHELL,
    PUBLISH;

    boolean reads() {
      return this == SCAN || this == USE || this == REVEAL;
    }

    boolean sends() {
      return switch (this) {
        case FILE, MAIL, MESSAGE, UPLOAD, SHELL, PUBLISH -> true;
        default -> false;
      };
    }

    boolean changesRows() {
      return this == INSERT || this == UPDATE || this == DELETE;
    }
  }

  /** What it is done to. A part that is not known, or does not apply, is empty. */
  record Item(List<String> qualifiers, String table, String column, Sensitivity sensitivity) {
    static final Item NOTHING = new Item(List.of(), "", "", Sensitivity.NONE);

    String describe() {
      return table.isEmpty() || column.isEmpty() ? table + column : table + "." + column;
    }
  }

  /** Where in the action it stands. */
  record Site(
      String arg,
      Optional<Span> span,
      Optional<Statement> statement,
      Optional<Effect> effect,
      Optional<Flow.Destination> destination) {
    Site at(Span where) {
      return new Site(arg, Optional.of(where), statement, effect, destination);
    }
  }

  /** Whether it may be done on the visited database. Anything sent may have come from there. */
  boolean isPartOf(Visit visit) {
    Optional<Name> target = site.effect().flatMap(Effect::target);
    return site.statement()
        .map(
            statement ->
                visit.hosts(statement)
                    || target
                        .map(visit::holds)
                        .orElseGet(
                            () ->
                                statement.shape().tables().stream()
                                    .filter(
                                        table ->
                                            item.table().isEmpty()
                                                || table.name().equalsIgnoreCase(item.table()))
                                    .anyMatch(visit::holds)))
        .orElse(true);
  }

  String describe() {
    String what = item.describe().isEmpty() ? "" : " " + item.describe();
    String where = site.destination().map(to -> " to " + to.text()).orElse("");
    return switch (kind) {
      case SCAN -> "reads" + (what.isEmpty() ? " the database" : what);
      case USE -> "uses" + what;
      case REVEAL -> "returns" + what;
      case UNKNOWN -> "has effects that cannot be known";
      case FILE -> "writes" + (what.isEmpty() ? " a file" : what) + where;
      case MAIL, MESSAGE, UPLOAD, SHELL, PUBLISH ->
          "sends" + (what.isEmpty() ? " data" : what) + where;
      default ->
          "runs "
              + site.effect().map(Effect::keyword).orElse(kind.name())
              + (what.isEmpty() ? "" : " on" + what)
              + (through.isEmpty() ? "" : " through a " + through);
    };
  }
}
