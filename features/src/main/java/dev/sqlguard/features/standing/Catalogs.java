package dev.sqlguard.features.standing;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.catalog.Mark;
import dev.sqlguard.features.catalog.SchemaText;
import dev.sqlguard.features.catalog.Sensitivity;
import dev.sqlguard.v1.Context;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gives each request its schema. A listed one is read once, and never hashed or compared. */
public final class Catalogs {
  private static final int CACHED_CHARS = 32_000_000;

  // The operator's schemas are few. Callers' can be endless, so they weigh more.
  private static final int ENTRY_CHARS = 32_000;
  private static final int CLAIMED_FACTOR = 14;

  /** A schema, as text and as tables. */
  public record Known(SchemaText text, Catalog catalog) {}

  /**
   * What decides a catalog.
   *
   * @param claimed the request's schema, where the home database has none of its own
   */
  private record Key(Optional<Database> home, List<Database> others, String claimed) {}

  private final Provisions common;
  private final Map<Key, Known> listed = new HashMap<>();
  private final Cache<Key, Known> mixed =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(CACHED_CHARS)
          .weigher(
              (Key key, Known known) ->
                  ENTRY_CHARS
                      + known.text().text().length()
                      + CLAIMED_FACTOR * key.claimed().length())
          .build();

  public Catalogs(Standing standing) {
    common = standing.common();
    for (Database database : standing.databases().all()) {
      Key key = new Key(Optional.of(database), List.of(), "");
      listed.put(key, read(key));
    }
  }

  public Known of(Venue venue, Context context) {
    Optional<Database> home = venue.home();
    List<Database> others = others(venue);
    if (home.isEmpty() && others.isEmpty() && !venue.presumed()) {
      Catalog catalog = Catalog.of(context.getSchema(), context.getNotes());
      return new Known(
          SchemaText.of(context.getSchema()), catalog.under(common.marks(), common.functions()));
    }
    boolean settled = home.flatMap(Database::schema).isPresent();
    Key key = new Key(home, others, settled ? "" : context.getSchema());
    Known known = Optional.ofNullable(listed.get(key)).orElseGet(() -> mixed.get(key, this::read));
    // Where several databases meet, their notes, like a caller's, can only raise a rating.
    Stream<Database> met =
        others.isEmpty() ? Stream.empty() : Stream.concat(home.stream(), others.stream());
    String notes =
        Stream.concat(met.map(Database::notes), Stream.of(context.getNotes()))
            .collect(Collectors.joining("\n"));
    return new Known(known.text(), known.catalog().alsoNoting(notes));
  }

  private static List<Database> others(Venue venue) {
    if (venue.connected().isEmpty() && venue.visits().isEmpty()) {
      return List.of();
    }
    return Stream.concat(venue.connected().stream(), venue.visits().keySet().stream())
        .filter(database -> !venue.home().equals(Optional.of(database)))
        .sorted(Comparator.comparing(Database::name))
        .toList();
  }

  /** Across databases, what makes a column sensitive adds up, and what excuses it does not. */
  private Known read(Key key) {
    // Of two views of one name the later holds, so a test copy's must not follow production's.
    List<Database> all =
        Stream.concat(key.others().stream(), key.home().stream())
            .sorted(Comparator.comparing(Database::production))
            .toList();
    boolean alone = key.home().isPresent() && key.others().isEmpty();
    List<Mark> marks = new ArrayList<>(common.marks());
    Set<String> functions =
        new HashSet<>(key.home().map(home -> home.provisions().functions()).orElse(Set.of()));
    for (Database database : all) {
      functions.retainAll(database.provisions().functions());
      database.provisions().marks().stream()
          .filter(mark -> alone || mark.sensitivity() != Sensitivity.NONE)
          .forEach(marks::add);
    }
    functions.addAll(common.functions());
    List<String> texts =
        Stream.concat(
                all.stream().flatMap(database -> database.schema().stream()).map(SchemaText::text),
                Stream.of(key.claimed()))
            .filter(text -> !text.isEmpty())
            .distinct()
            .toList();
    SchemaText text =
        new SchemaText(texts.size() == 1 ? texts.get(0) : String.join("\n;\n", texts));
    Catalog catalog =
        Catalog.of(text.text(), alone ? all.get(0).notes() : "")
            .under(List.copyOf(marks), Set.copyOf(functions));
    return new Known(text, catalog);
  }
}
