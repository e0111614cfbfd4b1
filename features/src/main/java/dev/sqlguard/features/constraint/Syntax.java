package dev.sqlguard.features.constraint;

import com.google.common.base.Splitter;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.Statement;
import dev.sqlguard.features.sql.Term;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Finds the pieces of SQL that a constraint can ban by name, in a statement's canonical form. */
final class Syntax {
  private static final Set<String> BEFORE_STAR =
      Set.of("select", "distinct", "all", ",", ".", "returning");

  private Syntax() {}

  static Truth uses(Statement statement, Verb verb) {
    boolean unknown =
        statement.effects().stream().anyMatch(e -> e.operation() == Operation.UNKNOWN);
    Truth found =
        switch (verb) {
          case STAR -> star(statement);
          case OUTFILE -> Truth.of(says(statement, "outfile") || says(statement, "dumpfile"));
          case COPY, MERGE, REPLACE, ATTACH, PRAGMA, VACUUM ->
              opens(statement, verb.name().toLowerCase(Locale.ROOT));
          case JOIN ->
              Truth.of(says(statement, "join"))
                  .or(Truth.maybeIf(statement.shape().tables().size() > 1));
          case CROSS_JOIN ->
              Truth.of(says(statement, "cross") && says(statement, "join"))
                  .or(
                      Truth.maybeIf(
                          statement.shape().tables().size() > 1
                              && count(statement, "on") + count(statement, "using")
                                  < statement.shape().tables().size() - 1));
          case UNION, CASCADE, RENAME ->
              Truth.of(says(statement, verb.name().toLowerCase(Locale.ROOT)));
          case CALL -> opens(statement, "call").or(opens(statement, "exec"));
          case DYNAMIC ->
              Truth.of(
                  says(statement, "sp_executesql")
                      || (says(statement, "execute") && says(statement, "immediate")));
          default -> Truth.NO;
        };
    return found.or(Truth.maybeIf(unknown));
  }

  /** Whether the statement has a keyword, or calls a function, of this name. */
  static boolean says(Statement statement, String word) {
    return count(statement, word) > 0 || hasEffect(statement, word);
  }

  private static long count(Statement statement, String word) {
    return statement.shape().canonical().stream()
        .filter(term -> term.kind() == Term.Kind.KEYWORD || term.kind() == Term.Kind.FUNCTION)
        .filter(
            term ->
                term.text().equals(word)
                    || term.text().startsWith(word + " ")
                    || term.text().endsWith(" " + word))
        .count();
  }

  private static Truth opens(Statement statement, String word) {
    List<Term> terms = statement.shape().canonical();
    boolean first = !terms.isEmpty() && terms.get(0).text().equalsIgnoreCase(word);
    boolean upsert =
        word.equals("merge") && (says(statement, "conflict") || says(statement, "duplicate"));
    return Truth.of(first || hasEffect(statement, word)).or(Truth.maybeIf(upsert));
  }

  private static boolean hasEffect(Statement statement, String word) {
    for (Effect effect : statement.effects()) {
      if (Splitter.on(' ').splitToStream(effect.keyword()).anyMatch(word::equalsIgnoreCase)) {
        return true;
      }
    }
    return false;
  }

  private static Truth star(Statement statement) {
    Truth found = Truth.of(statement.shape().output().star());
    List<Term> terms = statement.shape().canonical();
    for (int i = 1; i < terms.size(); i++) {
      Term term = terms.get(i);
      if (term.kind() != Term.Kind.VALUE && term.text().equals("*")) {
        boolean listed =
            BEFORE_STAR.contains(terms.get(i - 1).text())
                || (i + 1 < terms.size() && terms.get(i + 1).text().equals("from"));
        // EXISTS (SELECT * ...) returns nothing.
        boolean exists = i >= 3 && terms.get(i - 3).text().equals("exists");
        found = found.or(listed && exists ? Truth.MAYBE : Truth.of(listed));
      }
    }
    return found;
  }
}
