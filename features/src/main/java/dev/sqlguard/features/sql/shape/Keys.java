package dev.sqlguard.features.sql.shape;

import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.Iterables;
import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.catalog.Table;
import dev.sqlguard.features.text.WordList;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells from the schema, or failing that from names, which columns identify rows. */
final class Keys {
  private static final ImmutableSetMultimap<String, String> WORDS =
      WordList.classes(Keys.class, "identifiers.txt");

  private final Catalog catalog;

  Keys(Catalog catalog) {
    this.catalog = catalog;
  }

  /** Whether a column is named like an id of anything. */
  static boolean idLike(String column) {
    List<String> words = words(column);
    String last = Iterables.getLast(words, "");
    return WORDS.get("suffix").contains(last) || WORDS.get("own").contains(last);
  }

  /** Whether it is a key, a foreign key, or named like an id. */
  boolean key(String table, String column) {
    return idLike(column)
        || declared(table).stream().anyMatch(key -> key.size() == 1 && has(key, column))
        || parent(table, column).isPresent();
  }

  /** Whether one value of this column alone is, or looks like, one row of its table. */
  boolean own(String table, String column) {
    List<List<String>> keys = declared(table);
    if (keys.stream().anyMatch(key -> has(key, column))) {
      return keys.stream().anyMatch(key -> key.size() == 1 && has(key, column));
    }
    if (!idLike(column)) {
      return false;
    }
    List<String> words = words(column);
    if (words.size() == 1) {
      return WORDS.get("own").contains(words.get(0));
    }
    return (names(column, table) && !pairs(table, column))
        || (keys.isEmpty() && leads(table, column));
  }

  /** Whether equality on it picks out a few people, or one person's records. */
  boolean picksFew(String table, String column) {
    if (own(table, column) || handle(column)) {
      return true;
    }
    String stem = stem(column);
    if (!idLike(column) || WORDS.get("shared").contains(stem)) {
      return false;
    }
    if (catalog.describesPeople(stem)) {
      return !WORDS.get("many").contains(stem) || !catalog.describesPeople(table);
    }
    // A number or reference that points at no table is that of a document: rx_no, booking_ref.
    return Set.of("no", "number", "ref", "reference").contains(Iterables.getLast(words(column)))
        && catalog.tableNames().stream().noneMatch(other -> names(column, other));
  }

  /** Whether it is a name, an address or the like that belongs to one person. */
  static boolean handle(String column) {
    List<String> words = words(column);
    int last = words.size() - 1;
    boolean padded =
        last > 0 && Set.of("address", "addr", "no", "number").contains(words.get(last));
    if (last < 0 || !WORDS.get("handle").contains(words.get(padded ? last - 1 : last))) {
      return false;
    }
    // city_name is shared by many people; last_name and owner_name are not.
    return last == 0 || !WORDS.get("shared").contains(words.get(last - 1));
  }

  /** Whether {@code column} of {@code table} points at rows of {@code other}. */
  boolean refers(String table, String column, String other) {
    return parent(table, column)
        .map(other::equalsIgnoreCase)
        .orElseGet(() -> idLike(column) && !own(table, column) && names(column, other));
  }

  /** Whether the schema lists this column first in its table. */
  boolean first(Field.@Nullable Place place) {
    return place != null
        && catalog
            .table(place.table())
            .flatMap(table -> table.columns().stream().findFirst())
            .filter(column -> column.name().equalsIgnoreCase(place.column()))
            .isPresent();
  }

  boolean ofPeople(String table) {
    return catalog.describesPeople(table);
  }

  boolean pointsAtPerson(String column) {
    return idLike(column) && catalog.describesPeople(stem(column));
  }

  List<List<String>> declared(String table) {
    return catalog.table(table).map(Table::keys).orElse(List.of());
  }

  private Optional<String> parent(String table, String column) {
    for (Table.ForeignKey key : catalog.table(table).map(Table::foreignKeys).orElse(List.of())) {
      if (has(key.columns(), column)) {
        return Optional.of(key.parent());
      }
    }
    return Optional.empty();
  }

  /** In {@code user_roles(user_id, role_id)} neither column is a key, whatever its name. */
  private boolean pairs(String table, String column) {
    List<String> words = Words.singulars(table);
    if (words.size() < 2 || words(column).size() > 2) {
      return false;
    }
    String first = words.get(words.size() - 2);
    return catalog.table(table).stream()
        .flatMap(found -> found.columns().stream())
        .map(Table.Column::name)
        .takeWhile(name -> !name.equalsIgnoreCase(column))
        .anyMatch(name -> idLike(name) && stem(name).equals(first));
  }

  /** People list a table's key first, unless it has none of its own. */
  private boolean leads(String table, String column) {
    List<Table.Column> columns = catalog.table(table).map(Table::columns).orElse(List.of());
    return !columns.isEmpty()
        && columns.get(0).name().equalsIgnoreCase(column)
        && !WORDS.get("shared").contains(stem(column))
        && columns.stream()
            .skip(1)
            .noneMatch(
                other ->
                    other.name().equalsIgnoreCase("id")
                        || (idLike(other.name()) && names(other.name(), table)))
        && catalog.tableNames().stream().noneMatch(other -> names(column, other));
  }

  /** Whether {@code cust_no} or {@code order_item_id} is named after the table. */
  private static boolean names(String column, String table) {
    List<String> words = words(column);
    List<String> tableWords = new ArrayList<>(Words.singulars(table));
    tableWords.removeAll(
        Set.of(
            "tbl", "table", "master", "mstr", "hdr", "header", "old", "new", "copy", "backup",
            "bak", "archive"));
    if (words.size() < 2 || tableWords.isEmpty()) {
      return false;
    }
    String stem = words.get(words.size() - 2);
    String noun = tableWords.get(tableWords.size() - 1);
    return abbreviates(stem, noun)
        || abbreviates(noun, stem)
        || stem.equals(String.join("", tableWords))
        || (stem.equals("person") && noun.equals("people"));
  }

  private static boolean abbreviates(String brief, String full) {
    if (brief.length() < 2 || full.isEmpty() || brief.charAt(0) != full.charAt(0)) {
      return false;
    }
    // orderitems is not abbreviated by order.
    if (brief.length() > 4 && full.length() > brief.length() + 2) {
      return false;
    }
    int at = 0;
    for (int i = 0; i < full.length() && at < brief.length(); i++) {
      at += full.charAt(i) == brief.charAt(at) ? 1 : 0;
    }
    return at == brief.length();
  }

  private static String stem(String column) {
    List<String> words = words(column);
    return words.size() < 2 ? "" : words.get(words.size() - 2);
  }

  /** Also splits {@code customerid}, but not {@code paid}. */
  private static List<String> words(String column) {
    List<String> words = Words.singulars(column);
    String only = words.size() == 1 ? words.get(0) : "";
    boolean glued =
        only.length() > 5
            && only.endsWith("id")
            && !Set.of(
                    "prepaid", "unpaid", "invalid", "hybrid", "liquid", "android", "ispaid",
                    "isvalid")
                .contains(only);
    return glued ? List.of(only.substring(0, only.length() - 2), "id") : words;
  }

  private static boolean has(List<String> key, String column) {
    for (String part : key) {
      if (part.equalsIgnoreCase(column)) {
        return true;
      }
    }
    return false;
  }
}
