package dev.sqlguard.features.sql.shape;

import com.google.common.collect.ImmutableSetMultimap;
import dev.sqlguard.features.text.WordList;
import dev.sqlguard.features.text.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How functions pass on the values of their arguments. */
final class Functions {
  /** The classes of functions.txt. */
  enum Kind {
    /** An aggregate from which no single value can be read. */
    SUMMARY,
    /** An aggregate that returns one of its values. */
    PICK,
    /** An aggregate that returns all of its values. */
    PACK,
    /** Says something of a value without giving it. */
    MEASURE,
    /** Gives part of a value, or a digest of it. */
    BLUR,
    /** Returns any number of rows. */
    ROWS,
    VOLATILE,
    /** Leaves a value recognisable, so a test of the result is a test of the column. */
    SAME,
    OTHER;

    boolean aggregates() {
      return this == SUMMARY || this == PICK || this == PACK;
    }
  }

  private static final Map<String, Kind> KINDS = new HashMap<>();

  static {
    ImmutableSetMultimap<String, String> classes =
        WordList.classes(Functions.class, "functions.txt");
    for (Kind kind : Kind.values()) {
      classes.get(Words.fold(kind.name())).forEach(name -> KINDS.put(name, kind));
    }
  }

  private Functions() {}

  /** The kind of a call, which for a piece of a value depends on how much is taken. */
  static Kind kind(String name, List<Expr> arguments) {
    return Pieces.mostOfValue(name, arguments)
        ? Kind.OTHER
        : Pieces.mailDomain(name, arguments) ? Kind.BLUR : kind(name, arguments.size());
  }

  /** Whether the function returns the part of a document that a key or path names. */
  static boolean readsKey(String name) {
    return name.equals("get")
        || name.equals("get_path")
        || (name.startsWith("json")
            && (name.contains("extract") || name.contains("query") || name.endsWith("value")));
  }

  static Kind kind(String name, int arguments) {
    if (arguments > 1 && (name.equals("min") || name.equals("max"))) {
      return Kind.OTHER; // SQLite's scalar forms
    }
    // Many of PostgreSQL's system functions return sets.
    boolean system = name.startsWith("pg_") && !name.endsWith("size") && !name.endsWith("pretty");
    return KINDS.getOrDefault(name, system ? Kind.ROWS : Kind.OTHER);
  }
}
