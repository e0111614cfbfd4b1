package dev.sqlguard.features.catalog;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.collect.ImmutableListMultimap;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What the context's schema and notes say of the database. Immutable. */
public final class Catalog {
  // Room for the largest request. The price of an entry keeps small one-off schemas few.
  private static final int CACHED_CHARS = 2_500_000;
  private static final int ENTRY_CHARS = 2000;
  private static final int MOST_MADE = 1000;

  private record Source(String schema, String notes) {}

  private record Entry(Table table, Owner owner, Map<String, Table.Column> columns) {
    static Entry of(Table table, Notes notes) {
      Map<String, Table.Column> columns = new HashMap<>();
      table.columns().forEach(column -> columns.put(Words.fold(column.name()), column));
      Owner owner = Catalog.owner(Owner.of(table.name(), List.of()), notes.table(table.name()));
      return new Entry(table, owner, Collections.unmodifiableMap(columns));
    }
  }

  private static final LoadingCache<Source, Catalog> CACHE =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(CACHED_CHARS)
          .weigher(
              (Source key, Catalog unused) ->
                  ENTRY_CHARS + key.schema.length() + key.notes.length())
          .build(Catalog::read);

  private final Map<String, Entry> listed;
  private final Map<String, Entry> made;
  private final ImmutableListMultimap<String, Table> children;
  private final Inventory inventory;
  private final Notes notes;
  private final Overlay overlay;

  /** The listed tables as the overlay rates them, each worked out when it is first needed. */
  private final Map<String, Entry> overlaid;

  private Catalog(
      Map<String, Entry> listed,
      Map<String, Entry> made,
      ImmutableListMultimap<String, Table> children,
      Inventory inventory,
      Notes notes,
      Overlay overlay,
      Map<String, Entry> overlaid) {
    this.overlay = overlay;
    this.overlaid = overlaid;
    this.listed = listed;
    this.made = made;
    this.children = children;
    this.inventory = inventory;
    this.notes = notes;
  }

  /** Reads DDL or a short listing; either may be empty. */
  public static Catalog of(String schema, String notes) {
    return CACHE.get(new Source(schema, notes));
  }

  private static Catalog read(Source source) {
    Notes notes = new Notes(source.notes());
    Map<String, Entry> listed = new LinkedHashMap<>();
    ImmutableListMultimap.Builder<String, Table> children = ImmutableListMultimap.builder();
    Drafts drafts = Drafts.read(source.schema());
    for (Draft draft : drafts.tables()) {
      Table table = draft.finish(notes);
      listed.put(Words.fold(table.name()), Entry.of(table, notes));
      table.foreignKeys().stream()
          .map(key -> Words.fold(key.parent()))
          .distinct()
          .forEach(parent -> children.put(parent, table));
    }
    return new Catalog(
        listed, Map.of(), children.build(), drafts.inventory(), notes, Overlay.NONE, Map.of());
  }

  /** This catalog with the operator's word on columns, and on functions that only read. */
  public Catalog under(List<Mark> marks, Set<String> trustedFunctions) {
    Overlay other = new Overlay(marks, overlay.claims(), trustedFunctions);
    return other.equals(overlay) ? this : overlaid(other);
  }

  /** This catalog with a caller's notes, which can make a column more sensitive but never less. */
  public Catalog alsoNoting(String claims) {
    return claims.isBlank()
        ? this
        : overlaid(
            new Overlay(overlay.marks(), Optional.of(new Notes(claims)), overlay.functions()));
  }

  private Catalog overlaid(Overlay other) {
    return new Catalog(listed, made, children, inventory, notes, other, new ConcurrentHashMap<>());
  }

  /** The functions that the operator vouches for, in lower case. */
  public Set<String> trustedFunctions() {
    return overlay.functions();
  }

  /** This catalog with a table that a statement made or filled. */
  public Catalog with(Table table) {
    if (made.size() >= MOST_MADE) {
      return this;
    }
    Map<String, Entry> more = new LinkedHashMap<>(made);
    more.put(
        Words.fold(table.name()),
        Entry.of(overlay.rates() ? overlay.rate(table, true) : table, notes));
    return new Catalog(listed, more, children, inventory, notes, overlay, overlaid);
  }

  /** The tables of the schema, then those that statements made. */
  public List<String> tableNames() {
    List<String> names = new ArrayList<>(listed.size() + made.size());
    for (Entry entry : listed.values()) {
      names.add(entry.table().name());
    }
    for (Entry entry : made.values()) {
      if (!listed(entry.table().name())) {
        names.add(entry.table().name());
      }
    }
    return names;
  }

  /** Whether the context's schema itself has this table. */
  public boolean listed(String table) {
    return listed.containsKey(Words.fold(table));
  }

  /** Finds a table by its unqualified name, in any letter case. */
  public Optional<Table> table(String name) {
    Entry entry = entry(name);
    return entry == null ? Optional.empty() : Optional.of(entry.table());
  }

  /** Finds a column, in any letter case. */
  public Optional<Table.Column> column(String table, String column) {
    Entry entry = entry(table);
    return Optional.ofNullable(entry == null ? null : entry.columns().get(Words.fold(column)));
  }

  /** A table's columns by their folded names; none for an unknown table. */
  public Map<String, Table.Column> columns(String table) {
    Entry entry = entry(table);
    return entry == null ? Map.of() : entry.columns();
  }

  /** The tables with a foreign key to {@code parent}. */
  public List<Table> children(String parent) {
    return children.get(Words.fold(parent));
  }

  /** The definitions that a name may mean: that of its schema, or failing that every one. */
  public List<Definition> definitions(String schema, String name) {
    List<Definition> all = inventory.definitions().get(Words.fold(name));
    return all.size() < 2
        ? all
        : all.stream()
            .filter(each -> each.schema().equalsIgnoreCase(schema))
            .findFirst()
            .map(List::of)
            .orElse(all);
  }

  /** The schema's estimate of a table's rows. */
  public OptionalLong rows(String schema, String table) {
    List<Definition> meant = definitions(schema, table);
    return meant.size() == 1 ? meant.get(0).rows() : OptionalLong.empty();
  }

  /** The partitions and children of a table. */
  public List<String> heirs(String table) {
    return inventory.heirs().get(Words.fold(table));
  }

  /** The rating that the schema's label gives a column outright. */
  public Optional<Rating> label(String table, String column) {
    return Optional.ofNullable(
        inventory.labels().get(List.of(Words.fold(table), Words.fold(column))));
  }

  /** Every function and procedure of this name. */
  public List<Routine> routines(String name) {
    return inventory.routines().get(Words.fold(name));
  }

  public boolean hasRoutines() {
    return !inventory.routines().isEmpty();
  }

  /** This catalog once the schema's routines can no longer be relied on. */
  public Catalog withoutRoutines() {
    return new Catalog(
        listed, made, children, inventory.withoutRoutines(), notes, overlay, overlaid);
  }

  /** The sensitivity of {@link #rating}, sure or not. */
  public Sensitivity sensitivity(String table, String column) {
    return rating(table, column).sensitivity();
  }

  /**
   * Judges a column by its name, its table, its comment and the notes; both may be unlisted.
   *
   * @param table empty when unknown, as for the header of a result
   * @param column {@code *} for the columns that the schema does not list
   */
  public Rating rating(String table, String column) {
    Optional<Entry> entry = Optional.ofNullable(entry(table));
    Optional<Table.Column> known = column(table, column);
    if (known.isPresent()) {
      return known.get().rating();
    }
    Rating rating;
    if (column.equals("*")) {
      rating =
          entry
              .map(found -> found.table().rest().orElse(Rating.NONE))
              .orElseGet(() -> notes.table(table).max(Names.table(table)));
    } else {
      Owner owner =
          entry
              .map(Entry::owner)
              .orElseGet(() -> owner(Owner.of(table, List.of()), notes.table(table)));
      rating = Names.column(table, owner, column).max(notes.column(table, column));
    }
    rating = notes.madeUp() ? rating.doubted() : rating;
    // The rest of a known table is rated already, and may rightly be nothing.
    return overlay.rates() && !(column.equals("*") && entry.isPresent())
        ? overlay.rate(table, column, rating)
        : rating;
  }

  /** The operator's word on a column, which holds even where a name only may mean that column. */
  public Rating marked(String table, String column) {
    return overlay.mark(table, column).map(Mark::rating).orElse(Rating.NONE);
  }

  /** Whether each row of a table, or the thing that a word names, is a person. */
  public boolean describesPeople(String table) {
    List<String> words = Lexicon.words(table);
    Owner last = Owner.named(words.subList(Math.max(0, words.size() - 1), words.size()));
    return last == Owner.PERSON
        || table(table).stream()
            .flatMap(found -> found.columns().stream())
            .anyMatch(column -> Owner.describesPerson(Lexicon.words(column.name())));
  }

  /** Whether the notes say that the data is made up, which leaves no rating sure. */
  public boolean madeUp() {
    return notes.madeUp();
  }

  /** A table said to hold personal data describes people, whatever it is called. */
  static Owner owner(Owner named, Rating stated) {
    return stated.equals(Rating.PERSONAL) ? Owner.PERSON : named;
  }

  private @Nullable Entry entry(String table) {
    String key = Words.fold(table);
    Entry plain = listed.get(key);
    if (made.containsKey(key) || plain == null || !overlay.rates()) {
      return made.getOrDefault(key, plain);
    }
    return overlaid.computeIfAbsent(
        key, unused -> Entry.of(overlay.rate(plain.table(), false), notes));
  }
}
