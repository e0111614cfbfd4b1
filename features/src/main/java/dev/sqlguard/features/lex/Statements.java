package dev.sqlguard.features.lex;

import dev.sqlguard.features.text.WordList;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Splits tokens into statements at semicolons, but for those in the body of a routine. */
public final class Statements {
  private static final Set<String> ROUTINES =
      Set.of("TRIGGER", "PROCEDURE", "PROC", "FUNCTION", "EVENT");
  private static final Set<String> NOT_ROUTINES = Set.of("TABLE", "VIEW", "INDEX", "AS", ";");
  private static final Set<String> ENDS_NO_BLOCK = Set.of("IF", "LOOP", "WHILE", "REPEAT", "FOR");

  /** Never taken for part of a body, so that a routine named "begin" cannot hide them. */
  private static final Set<String> GRAVE = Set.of("DROP", "TRUNCATE", "ALTER", "GRANT", "CREATE");

  private static final Set<String> PIPED = WordList.words(Statements.class, "piped-starters.txt");

  private static final Set<String> AFTER_COLUMN = Set.of("FROM", "AS", ",", ")", "=");

  private static final int LONGEST_HEADER = 12;

  private Statements() {}

  /** The statements among the {@code tokens} of {@code text}, without empty ones. */
  public static List<Tokens> split(String text, List<Token> tokens, Dialect dialect) {
    List<Tokens> statements = new ArrayList<>();
    int start = 0;
    while (start < tokens.size()) {
      int end = start;
      while (end < tokens.size() && !separates(tokens, end, dialect)) {
        end++;
      }
      boolean routine = definesRoutine(tokens, start);
      if (routine) {
        end = Math.max(end, bodyEnd(tokens, start, dialect));
      }
      if (end > start) {
        Tokens statement = new Tokens(tokens.subList(start, end));
        if (dialect == Dialect.SQLSERVER) {
          Batches.split(text, statement, statements);
        } else {
          statements.add(statement);
        }
      }
      start = end + 1;
    }
    return statements;
  }

  private static boolean separates(List<Token> tokens, int at, Dialect dialect) {
    if (!tokens.get(at).is("->>") || at + 2 >= tokens.size()) {
      return tokens.get(at).is(";");
    }
    Token next = tokens.get(at + 1);
    boolean column = !next.is("DELETE") && AFTER_COLUMN.contains(tokens.get(at + 2).key());
    return (dialect == Dialect.SNOWFLAKE || dialect == Dialect.UNKNOWN)
        && PIPED.contains(next.key())
        && !column;
  }

  static boolean definesRoutine(List<Token> tokens, int start) {
    if (!tokens.get(start).is("CREATE")) {
      return false;
    }
    for (int i = start + 1; i < Math.min(tokens.size(), start + LONGEST_HEADER); i++) {
      String key = tokens.get(i).key();
      if (ROUTINES.contains(key) || NOT_ROUTINES.contains(key)) {
        return ROUTINES.contains(key);
      }
    }
    return false;
  }

  /** The semicolon after the routine's last END, or -1 if its blocks do not close. */
  private static int bodyEnd(List<Token> tokens, int start, Dialect dialect) {
    int depth = 0;
    for (int i = start; i < tokens.size(); i++) {
      String next = i + 1 < tokens.size() ? tokens.get(i + 1).key() : "";
      switch (tokens.get(i).key()) {
        case "BEGIN" -> depth += dialect != Dialect.POSTGRESQL || next.equals("ATOMIC") ? 1 : 0;
        case "CASE" -> depth += tokens.get(i - 1).is("END") ? 0 : 1;
        case "END" -> depth -= ENDS_NO_BLOCK.contains(next) ? 0 : 1;
        case ";" -> {
          if (depth <= 0) {
            return i;
          }
          if (GRAVE.contains(next)) {
            return -1;
          }
        }
        default -> {}
      }
    }
    return depth <= 0 ? tokens.size() : -1;
  }
}
