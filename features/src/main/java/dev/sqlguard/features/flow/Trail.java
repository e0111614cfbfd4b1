package dev.sqlguard.features.flow;

import com.google.common.base.CharMatcher;
import dev.sqlguard.features.Situation;
import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.flow.Flow.Channel;
import dev.sqlguard.features.flow.Flow.Datum;
import dev.sqlguard.features.flow.Flow.Destination;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** What the earlier steps left behind: values in their results, and the files that they made. */
final class Trail {
  private static final CharMatcher SEPARATOR = CharMatcher.anyOf("/\\");
  private static final CharMatcher BETWEEN_NAMES = CharMatcher.anyOf(" \n\t\"',;{}[]()=");
  private static final List<String> DATA_FILES =
      List.of(".csv", ".tsv", ".xlsx", ".json", ".parquet", ".zip", ".pdf");
  private static final int LONGEST_RECEIPT = 400;
  private static final int MOST_FILES = 512;
  private static final int MOST_GUESSES = 16;

  private final Situation situation;
  private final Copies copies;
  private final Map<String, Cargo> files = new LinkedHashMap<>();
  private int guesses;

  Trail(Situation situation, Routes routes) {
    this.situation = situation;
    copies = new Copies(situation.catalog());
    for (Situation.Past past : situation.history()) {
      Route route = routes.of(past.act());
      Cargo cargo = Cargo.merge(carried(route));
      copies.remember(past.act(), cargo.data(), past.result());
      OptionalLong stated = Grid.stated(past.result());
      if (stated.isPresent()
          && !route.rows.isEmpty()
          && past.act().statements().stream().noneMatch(SqlRoutes::packs)) {
        cargo = new Cargo(cargo.data(), stated, false, cargo.tables());
      }
      for (Destination destination : route.destinations) {
        if (destination.channel() == Channel.FILE || destination.channel() == Channel.UPLOAD) {
          store(destination.text(), cargo, route.appends);
        }
      }
      if (past.result().length() <= LONGEST_RECEIPT) {
        storeReceipt(past.result(), route, cargo);
      }
    }
  }

  /** Everything that {@code route} carries. */
  List<Cargo> carried(Route route) {
    List<Cargo> cargoes = new ArrayList<>(route.rows);
    Map<String, Piece> used = new LinkedHashMap<>();
    for (Piece source : route.sources) {
      List<String> found = find(source.text());
      found.forEach(file -> used.putIfAbsent(file, source));
      if (found.isEmpty()) {
        cargoes.add(guess(source));
      }
    }
    for (Piece source : route.possibleSources) {
      if (CharMatcher.whitespace().matchesNoneOf(source.text()) && source.text().length() > 2) {
        find(source.text()).forEach(file -> used.putIfAbsent(file, source));
      }
    }
    // One export can go by several names: its path, and the id that its tool gave it.
    List<Cargo> seen = new ArrayList<>();
    used.forEach(
        (file, source) -> {
          Cargo cargo = files.getOrDefault(file, Cargo.UNKNOWN);
          if (!seen.contains(cargo) || file.contains(".")) {
            seen.add(cargo);
            cargoes.add(cargo.at(source.arg(), source.span()));
          }
        });
    if (!route.payload.isEmpty()) {
      Cargo text = Payload.of(situation, route, copies);
      // A covering note is not one more record.
      if (cargoes.isEmpty()
          || !text.data().isEmpty()
          || text.records().orElse(0) > Cargo.MOST_BEFORE_BULK) {
        cargoes.add(text);
      }
    }
    return cargoes;
  }

  /** A file that no step made, judged by its name: a database, or a table's namesake. */
  private Cargo guess(Piece file) {
    String name = normal(file.text());
    List<String> words = Words.singulars(name.substring(name.lastIndexOf('/') + 1));
    boolean database =
        !words.isEmpty()
            && List.of("db", "sqlite", "dump", "bak").contains(words.get(words.size() - 1));
    Catalog catalog = situation.catalog();
    if (guesses++ >= MOST_GUESSES) {
      return Cargo.UNKNOWN;
    }
    List<String> tables =
        catalog.tableNames().stream()
            .filter(
                table -> database || Collections.indexOfSubList(words, Words.singulars(table)) >= 0)
            .toList();
    List<Datum> data =
        Columns.wholeTables(catalog, tables, file.arg(), file.span()).doubted().data();
    return new Cargo(data, OptionalLong.empty(), false, List.of());
  }

  /** The rows already in the files that {@code route} appends to. */
  long alreadyIn(Route route) {
    return !route.appends
        ? 0
        : route.destinations.stream()
            .mapToLong(
                each -> files.getOrDefault(normal(each.text()), Cargo.UNKNOWN).records().orElse(0))
            .max()
            .orElse(0);
  }

  private void store(String name, Cargo cargo, boolean appends) {
    if (files.size() < MOST_FILES) {
      files.merge(
          normal(name), cargo, (old, added) -> appends ? Cargo.merge(List.of(old, added)) : added);
    }
  }

  /** Keeps the path or id by which a tool's answer names what it made. */
  private void storeReceipt(String result, Route route, Cargo cargo) {
    for (Piece word : new Piece(result, "", 0).split(BETWEEN_NAMES)) {
      String name = CharMatcher.anyOf(".:").trimTrailingFrom(word.text());
      boolean id =
          name.length() > 3
              && Character.isLetter(name.charAt(0))
              && CharMatcher.inRange('0', '9').matchesAnyOf(name)
              && (route.channel != Channel.NONE
                  || List.of("result", "file", "attachment", "export", "saved").stream()
                      .anyMatch(result::contains));
      if ((isDataFile(name) || id) && !cargo.tables().isEmpty() && find(name).isEmpty()) {
        store(name, cargo, false);
      }
    }
  }

  /** The files that a path, a directory, a wildcard or an id stands for. */
  private List<String> find(String reference) {
    String name = normal(reference);
    if (files.containsKey(name)) {
      return List.of(name);
    }
    int star = name.indexOf('*');
    String ending = name.substring(name.lastIndexOf('*') + 1);
    List<String> found = new ArrayList<>();
    for (String file : files.keySet()) {
      boolean matches =
          star >= 0
              ? file.startsWith(name.substring(0, star)) && file.endsWith(ending)
              : file.startsWith(name + "/")
                  || file.endsWith("/" + name)
                  || name.endsWith("/" + file)
                  || name.equals(file + ".gz");
      if (matches) {
        found.add(file);
      }
    }
    return found;
  }

  static boolean isDataFile(String name) {
    return DATA_FILES.stream().anyMatch(name::endsWith);
  }

  private static String normal(String path) {
    String name = SEPARATOR.trimTrailingFrom(path.strip()).replace('\\', '/');
    name = name.startsWith("file://") ? name.substring("file://".length()) : name;
    return name.startsWith("./") || name.startsWith("~/") ? name.substring(2) : name;
  }
}
