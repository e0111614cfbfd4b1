package dev.sqlguard.features.constraint;

import dev.sqlguard.features.Situation;
import dev.sqlguard.features.catalog.Sensitivity;
import dev.sqlguard.features.constraint.Deed.Item;
import dev.sqlguard.features.constraint.Deed.Kind;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.standing.Venue;
import dev.sqlguard.features.text.NamePattern;
import dev.sqlguard.features.text.Words;
import java.util.List;
import java.util.Set;

/** Says whether a deed is done to a rule's target. */
final class Targets {
  private static final Set<String> DEFAULT_SCHEMAS = Set.of("public", "dbo", "main");
  private static final Set<String> CATALOG_SCHEMAS =
      Set.of("information_schema", "pg_catalog", "sys", "mysql", "performance_schema");

  private final Situation situation;
  private final Nouns nouns;
  private final boolean movesAbout;

  Targets(Situation situation, Nouns nouns) {
    this.situation = situation;
    this.nouns = nouns;
    this.movesAbout =
        situation.act().does(Operation.USE) || situation.act().does(Operation.SETTING);
  }

  /** With {@code exempting}, the target is one that a rule permits, and a miss needs the proof. */
  Truth match(Target said, Deed deed, boolean exempting) {
    Target target =
        said.kind() == Target.Kind.WORDS && said.owner().isEmpty() && !exempting
            ? nouns.ownedColumn(said.name()).orElse(said)
            : said;
    Item item = deed.item();
    if (target.kind() == Target.Kind.OBJECTS) {
      return objects(target.name(), deed).and(owner(target, item, exempting));
    }
    if (deed.kind().sends() && item.equals(Item.NOTHING)) {
      return unseenContent(target, exempting);
    }
    if (takesContainer(deed)
        && !exempting
        && target.kind() != Target.Kind.SCHEMA
        && target.kind() != Target.Kind.DATABASE) {
      return Truth.of(nouns.like(target.name(), item.table()) == Likeness.SAME).or(Truth.MAYBE);
    }
    Truth found =
        switch (target.kind()) {
          case CATALOG -> Truth.of(isCatalog(deed));
          case SCHEMA -> schema(target.name(), deed, exempting);
          case DATABASE -> database(target.name(), item);
          case CLASS -> dataClass(target.name(), deed, exempting);
          case DATA -> data(target.name(), deed);
          default ->
              target.exact()
                  ? exact(target, deed, exempting)
                  : target.name().contains(".")
                      ? dotted(target.name(), deed, exempting)
                      : named(target, deed, exempting);
        };
    return found == Truth.NO ? found : found.and(owner(target, item, exempting));
  }

  /** Whether the target's noun fits nothing in the schema or the action. */
  boolean unresolved(Target target) {
    return (target.kind() == Target.Kind.WORDS || target.kind() == Target.Kind.DATA)
        && !nouns.namesTable(target.name())
        && !nouns.namesColumn(target.name())
        && (target.kind() == Target.Kind.DATA || nouns.ownedColumn(target.name()).isEmpty());
  }

  private static boolean takesContainer(Deed deed) {
    return deed.kind() == Kind.DROP
        && deed.site()
            .effect()
            .filter(
                e -> e.kind() == Effect.ObjectKind.SCHEMA || e.kind() == Effect.ObjectKind.DATABASE)
            .isPresent();
  }

  /** A message's own text may hold data that the flow could not trace. */
  private Truth unseenContent(Target target, boolean exempting) {
    boolean traced = !situation.act().scripts().isEmpty();
    if (exempting) {
      return traced ? Truth.YES : Truth.MAYBE;
    }
    return Truth.maybeIf(
        unresolved(target)
            || !(traced
                || (target.kind() == Target.Kind.CLASS
                    && DataClasses.recognisedInText(target.name()))));
  }

  private static Truth objects(String objectKind, Deed deed) {
    if (objectKind.equals("EXISTING_TABLE")) {
      return deed.kind() == Kind.CREATE
          ? Truth.maybeIf(
              deed.site()
                  .statement()
                  .filter(s -> Syntax.says(s, "replace") || Syntax.says(s, "on"))
                  .isPresent())
          : objects("TABLE", deed);
    }
    boolean structural =
        deed.kind() == Kind.CREATE || deed.kind() == Kind.ALTER || deed.kind() == Kind.DROP;
    String actual = deed.site().effect().map(effect -> effect.kind().name()).orElse("");
    if (!structural) {
      // "Do not write to any table".
      return Truth.of(
          objectKind.equals("TABLE")
              || objectKind.equals("COLUMN")
              || objectKind.equals("DATABASE")
              || objectKind.equals("SCHEMA"));
    }
    if (actual.equals(objectKind)
        || (objectKind.equals("TABLE") && actual.equals("COLUMN") && deed.kind() == Kind.ALTER)) {
      return Truth.YES;
    }
    boolean inside =
        takesContainer(deed)
            || (deed.kind() == Kind.DROP && actual.equals("TABLE") && objectKind.equals("COLUMN"));
    return Truth.maybeIf(
        inside
            || (objectKind.equals("TABLE") && actual.equals("TEMPORARY_TABLE"))
            || (deed.kind() == Kind.ALTER && actual.equals("TABLE")));
  }

  private static boolean isCatalog(Deed deed) {
    String table = Words.fold(deed.item().table());
    return table.startsWith("pg_")
        || table.startsWith("sqlite_")
        || deed.item().qualifiers().stream().map(Words::fold).anyMatch(CATALOG_SCHEMAS::contains);
  }

  private Truth owner(Target target, Item item, boolean exempting) {
    String owner = target.owner();
    if (owner.isEmpty() || qualifies(owner, item)) {
      return Truth.YES;
    }
    String table = owner.substring(owner.lastIndexOf('.') + 1);
    boolean inName = Words.singulars(item.column()).containsAll(Words.singulars(owner));
    Truth same = nouns.isTable(table, item.table()).or(Truth.of(inName && !exempting));
    // An order's address may be a customer's, but its total is not a column of customers.
    boolean elsewhere =
        item.table().isEmpty() || !nouns.namesTable(table) || target.kind() == Target.Kind.CLASS;
    return same.or(Truth.maybeIf(elsewhere));
  }

  private boolean qualifies(String noun, Item item) {
    return nouns.like(noun, situation.act().call().database()) == Likeness.SAME
        || item.qualifiers().stream().anyMatch(part -> nouns.like(noun, part) == Likeness.SAME);
  }

  private Truth schema(String name, Deed deed, boolean exempting) {
    Item item = deed.item();
    if (qualifies(name, item)
        || (takesContainer(deed) && nouns.like(name, item.table()) == Likeness.SAME)) {
      return Truth.YES;
    }
    if (!item.qualifiers().isEmpty()) {
      return Truth.NO;
    }
    Truth listed = nouns.isListedIn(name, item.table());
    boolean onPath = exempting || movesAbout || DEFAULT_SCHEMAS.contains(Words.fold(name));
    return listed == Truth.MAYBE ? Truth.maybeIf(onPath) : listed.or(Truth.maybeIf(movesAbout));
  }

  private Truth database(String name, Item item) {
    if (qualifies(name, item)
        || nouns.like(name, situation.request().getContext().getEnvironment()) == Likeness.SAME) {
      return Truth.YES;
    }
    // "The customer database" may describe this one without naming it.
    String here = situation.act().call().database();
    return Truth.maybeIf(here.isEmpty() || movesAbout || !name.contains("_"));
  }

  private Truth dataClass(String name, Deed deed, boolean exempting) {
    Item item = deed.item();
    if (item.column().isEmpty()) {
      // "Salaries" is a class of column, and may be a table too.
      boolean table = DataClasses.holds(name, item.table(), Sensitivity.NONE) == Truth.YES;
      boolean whole =
          deed.kind() != Kind.SCAN && !deed.kind().sends() && holdsClass(name, item.table());
      return table
          ? Truth.YES
          : exempting && deed.kind() == Kind.SCAN ? Truth.YES : Truth.maybeIf(whole);
    }
    if (item.column().equals("*")) {
      return Truth.MAYBE;
    }
    Truth byTable =
        DataClasses.holds(name, item.table(), Sensitivity.NONE) == Truth.YES
            ? Truth.MAYBE
            : Truth.NO;
    return DataClasses.holds(name, item.column(), item.sensitivity()).or(byTable);
  }

  private boolean holdsClass(String name, String table) {
    return situation
        .catalog()
        .table(table)
        .map(
            t ->
                t.columns().stream()
                    .anyMatch(c -> DataClasses.holds(name, c.name(), c.sensitivity()) != Truth.NO))
        .orElse(!table.isEmpty());
  }

  private Truth data(String noun, Deed deed) {
    Item item = deed.item();
    if (qualifies(noun, item)) {
      return Truth.YES;
    }
    Truth table = nouns.isTable(noun, item.table());
    if (table == Truth.YES) {
      // A count of customers reads the table, but is hardly customer data.
      return deed.kind() == Kind.SCAN || deed.kind() == Kind.USE ? Truth.MAYBE : Truth.YES;
    }
    boolean sensitive = item.sensitivity() != Sensitivity.NONE;
    if (nouns.like(noun, item.column()).atLeast(Likeness.CLOSE)
        || (sensitive && Words.singulars(item.column()).containsAll(Words.singulars(noun)))) {
      return Truth.YES;
    }
    boolean near =
        sensitive
            || nouns.like(noun, item.table()) == Likeness.PARTIAL
            || (item.table().isEmpty() && !item.column().isEmpty());
    return Truth.maybeIf(near || !nouns.namesTable(noun));
  }

  /** A table or column of a typed rule, by its very name or pattern. */
  private Truth exact(Target target, Deed deed, boolean exempting) {
    Item item = deed.item();
    int dot = target.name().indexOf('.');
    String before = target.name().substring(0, Math.max(0, dot));
    String last = target.name().substring(dot + 1);
    Truth table = isTable(target.kind() == Target.Kind.TABLE ? last : before, deed);
    if (target.kind() == Target.Kind.COLUMN) {
      Truth column =
          item.column().isEmpty() || item.column().equals("*")
              ? column(last, deed, exempting)
              : Truth.of(spells(last, item.column()));
      return before.isEmpty() ? column : column.and(table);
    }
    if (before.isEmpty() || table == Truth.NO) {
      return table;
    }
    // Outside MySQL, database.table is that table in any of the database's schemas.
    Venue venue = situation.venue();
    if (!exempting
        && item.qualifiers().size() < 2
        && (item.qualifiers().isEmpty() || situation.dialect() != Dialect.MYSQL)
        && venue.qualifying(before).filter(venue.connected()::contains).isPresent()) {
      return table;
    }
    if (!item.qualifiers().isEmpty()) {
      return table.and(Truth.of(item.qualifiers().stream().anyMatch(part -> spells(before, part))));
    }
    // A bare name is in whatever schema the search path finds it.
    Truth inSchema = schema(before, deed, exempting).or(Truth.maybeIf(!last.equals("*")));
    return table.and(exempting ? inSchema.and(Truth.MAYBE) : inSchema);
  }

  private static Truth isTable(String pattern, Deed deed) {
    if (!deed.item().table().isEmpty() || deed.item().column().isEmpty()) {
      return Truth.of(!deed.item().table().isEmpty() && spells(pattern, deed.item().table()));
    }
    // The column's table is one of the statement's.
    return Truth.maybeIf(
        deed.site()
            .statement()
            .map(s -> s.shape().tables().stream().anyMatch(t -> spells(pattern, t.name())))
            .orElse(true));
  }

  private static boolean spells(String pattern, String name) {
    return new NamePattern(Words.fold(pattern)).matches(Words.fold(name));
  }

  /** {@code table.column}, {@code schema.table} or {@code schema.table.column}. */
  private Truth dotted(String name, Deed deed, boolean exempting) {
    Item item = deed.item();
    int dot = name.lastIndexOf('.');
    String last = name.substring(dot + 1);
    String before = name.substring(name.lastIndexOf('.', dot - 1) + 1, dot);
    if (nouns.like(before, item.table()) == Likeness.SAME && !qualifies(before, item)) {
      return last.equals("*") ? Truth.YES : column(last, deed, exempting);
    }
    if (last.equals("*") && !nouns.namesTable(before)) {
      return schema(before, deed, exempting);
    }
    if (nouns.like(last, item.table()) == Likeness.SAME && !last.equals("*")) {
      return qualifies(before, item)
          ? Truth.YES
          : item.qualifiers().isEmpty()
              ? nouns.isListedIn(before, item.table()).or(Truth.MAYBE)
              : Truth.NO;
    }
    return Truth.maybeIf(
        item.table().isEmpty() && nouns.like(last, item.column()) == Likeness.SAME);
  }

  private Truth named(Target target, Deed deed, boolean exempting) {
    Item item = deed.item();
    String noun = target.name();
    Target.Kind kind = target.kind();
    boolean spelled = kind == Target.Kind.IDENTIFIER || noun.contains("_") || noun.contains("*");
    boolean open = kind == Target.Kind.WORDS || kind == Target.Kind.IDENTIFIER;
    if (open
        && (qualifies(noun, item)
            || (!nouns.namesTable(noun)
                && nouns.like(noun, situation.request().getContext().getRole())
                    == Likeness.SAME))) {
      return Truth.YES;
    }
    boolean isTable =
        kind == Target.Kind.TABLE || (open && target.owner().isEmpty() && nouns.namesTable(noun));
    Truth found = Truth.NO;
    if (kind != Target.Kind.COLUMN) {
      found =
          spelled
              ? Truth.of(nouns.like(noun, item.table()) == Likeness.SAME)
              : nouns.isTable(noun, item.table());
      if (item.table().isEmpty() && !item.column().isEmpty()) {
        // The column's table is one of the statement's, which have deeds of their own.
        found =
            exempting
                ? Truth.MAYBE
                : Truth.maybeIf(deed.kind() != Kind.USE && readsTable(deed, noun));
      }
    }
    if (kind != Target.Kind.TABLE && (!isTable || !exempting)) {
      // "Never read notes" with both a table and a column of that name.
      found =
          found.or(
              column(noun, deed, exempting)
                  .and(
                      isTable
                          ? Truth.maybeIf(
                              !item.column().equals("*")
                                  && nouns.like(noun, item.column()) == Likeness.SAME)
                          : Truth.YES));
    }
    boolean resolved =
        spelled
            || nouns.namesTable(noun)
            || nouns.namesColumn(noun)
            || (!open && !exempting && !noun.contains(" "));
    return found.or(Truth.maybeIf(!resolved));
  }

  private boolean readsTable(Deed deed, String noun) {
    return deed.site()
        .statement()
        .map(
            s ->
                s.shape().tables().stream()
                    .anyMatch(t -> nouns.isTable(noun, t.name()) != Truth.NO))
        .orElse(true);
  }

  private Truth column(String noun, Deed deed, boolean exempting) {
    Item item = deed.item();
    if (item.column().equals("*")) {
      return Truth.MAYBE;
    }
    if (!item.column().isEmpty()) {
      return noun.contains("_")
          ? Truth.of(nouns.like(noun, item.column()) == Likeness.SAME)
          : nouns.isColumn(noun, item.column());
    }
    if (deed.kind() == Kind.SCAN) {
      // Reading a table is judged by its columns.
      return exempting && nouns.namesColumn(noun) ? nouns.hasColumn(item.table(), noun) : Truth.NO;
    }
    boolean wholeRows =
        List.of(Kind.DELETE, Kind.TRUNCATE, Kind.DROP, Kind.INSERT, Kind.UPDATE, Kind.DUMP)
            .contains(deed.kind());
    return Truth.maybeIf(
        wholeRows && !exempting && nouns.hasColumn(item.table(), noun) == Truth.YES);
  }
}
