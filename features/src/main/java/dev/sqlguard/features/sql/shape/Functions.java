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

  /** A piece longer than this, or all but a shorter one, gives the value away. */
  private static final int SHORT_PIECE = 8;

  private static final int SHORT_PREFIX = 4;

  private Functions() {}

  /** The kind of a call, which for a piece of text depends on how much is taken. */
  static Kind kind(String name, List<Expr> arguments) {
    double second = number(arguments, 1);
    double third = number(arguments, 2);
    boolean most =
        switch (name) {
          case "left", "right" -> second > SHORT_PIECE || second < 0;
          case "substr", "substring" ->
              second >= 0 && (arguments.size() == 2 ? second <= SHORT_PREFIX : third > SHORT_PIECE);
          case "split_part", "substring_index" ->
              third == 1
                  && arguments.get(1) instanceof Expr.Const mark
                  && mark.values().get(0).text().equals("@");
          default -> false;
        };
    return most ? Kind.OTHER : kind(name, arguments.size());
  }

  private static double number(List<Expr> arguments, int index) {
    Double number =
        index < arguments.size() && arguments.get(index) instanceof Expr.Const constant
            ? constant.values().get(0).number()
            : null;
    return number == null ? Double.NaN : number;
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
