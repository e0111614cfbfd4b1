package dev.sqlguard.features.sql.effect;

import com.google.common.base.Ascii;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Reading;
import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.features.sql.Effect;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One reading of a text with the effects of each statement.
 *
 * @param danger the weight of what would run before the first statement that the engine refuses
 * @param valid the engine would refuse none
 */
public record Interpretation(
    Reading reading, List<List<Effect>> effects, long danger, boolean valid) {
  private static final Set<String> BEFORE_NAME = Set.of("FROM", "JOIN", "AS", "INTO", ".");
  private static final Set<String> BEFORE_VALUE =
      Set.of("SELECT", "WITH", "WHERE", "AND", "OR", ",", "(");
  private static final Set<String> NARROWING = Set.of("WHERE", "AND", "HAVING", "LIMIT", "FETCH");
  private static final Set<String> NOT_SQL_SERVER =
      Set.of("EXPLAIN", "SHOW", "DESCRIBE", "DESC", "ANALYZE", "PRAGMA", "COPY", "EXPORT", "#");

  /**
   * The most dangerous of the ways to read {@code text}; among equals the likeliest valid one.
   *
   * @param field names the text in a refusal
   */
  public static Interpretation worst(
      String text, Dialect dialect, String field, Deadline deadline) {
    return worst(text, dialect, Set.of(), field, deadline);
  }

  /** The same, where calls of the {@code trusted} functions, in lower case, only read. */
  public static Interpretation worst(
      String text, Dialect dialect, Set<String> trusted, String field, Deadline deadline) {
    List<Interpretation> all = new ArrayList<>();
    for (Reading reading : Reading.all(text, dialect, field)) {
      all.add(of(reading, dialect, trusted, deadline));
    }
    if (all.size() == 1) {
      return all.get(0);
    }
    Interpretation worst =
        all.stream()
            .max(
                Comparator.comparingLong(Interpretation::danger)
                    .thenComparing(Interpretation::valid)
                    .thenComparingLong(Interpretation::reach)
                    .thenComparingLong(each -> dialect == Dialect.UNKNOWN ? 0 : -each.narrowing()))
            .orElseThrow();
    worst.reading.checkLimits(field);
    return worst;
  }

  private static Interpretation of(
      Reading reading, Dialect declared, Set<String> trusted, Deadline deadline) {
    // SQL Server's statements differ too much to be judged by rules that all engines share.
    Dialect rules =
        reading.dialect() == Dialect.SQLSERVER && isBatch(reading) ? Dialect.SQLSERVER : declared;
    List<List<Effect>> effects = new ArrayList<>();
    long danger = 0;
    boolean valid = true;
    for (Tokens statement : reading.statements()) {
      deadline.check();
      List<Effect> found = Effects.of(statement, rules, declared);
      if (!trusted.isEmpty()) {
        found = found.stream().filter(effect -> !isTrusted(effect, trusted)).toList();
      }
      valid &= !isRefused(statement, reading.dialect(), declared);
      for (Effect effect : found) {
        danger += valid ? weight(effect) : 0;
      }
      effects.add(List.copyOf(found));
    }
    return new Interpretation(
        reading, List.copyOf(effects), danger, valid && !hasBackslash(reading));
  }

  private static boolean isTrusted(Effect effect, Set<String> trusted) {
    return Calls.unknownFunction(effect)
        .map(Ascii::toLowerCase)
        .filter(trusted::contains)
        .isPresent();
  }

  /** Only SQL Server takes a backslash for money; a client's command such as \gexec is likelier. */
  private static boolean hasBackslash(Reading reading) {
    return reading.dialect() == Dialect.SQLSERVER
        && tokens(reading)
            .anyMatch(token -> token.kind() == Token.Kind.NUMBER && token.text().equals("\\"));
  }

  private static Stream<Token> tokens(Reading reading) {
    return reading.statements().stream().flatMap(statement -> statement.list().stream());
  }

  /**
   * How many words of a reading keep rows out: a LIMIT in a comment may run on some servers only.
   */
  private long narrowing() {
    return tokens(reading).filter(token -> NARROWING.contains(token.key())).count();
  }

  private static boolean isBatch(Reading reading) {
    return reading.statements().size() > 1;
  }

  /** How much of the data a reading shows: a comment in one reading may be a query in another. */
  private long reach() {
    return tokens(reading)
        .filter(
            token -> token.is("SELECT") || token.is("FROM") || token.is("JOIN") || token.is(","))
        .count();
  }

  private static long weight(Effect effect) {
    return switch (effect.operation()) {
      case TRANSACTION -> 0;
      case USE -> 1;
      case SETTING, LOCK, MAINTENANCE, SIDE_EFFECT, CREATE, ALTER, INSERT -> 100;
      case UNKNOWN -> 300;
      case UPDATE, DELETE, PRIVILEGE, EXPORT, FILE_ACCESS -> 1_000;
      case TRUNCATE, DROP -> 10_000;
    };
  }

  /** Whether {@code engine} is sure to refuse the statement. */
  private static boolean isRefused(Tokens statement, Dialect engine, Dialect declared) {
    if (!statement.wellFormed() && statement.list().stream().anyMatch(Token::isAmbiguous)) {
      return false;
    }
    Token first = statement.get(0);
    if (!statement.wellFormed() || !(first.isName() || first.is("(") || first.is("{"))) {
      return true;
    }
    if (engine == Dialect.SQLSERVER) {
      return declared == Dialect.UNKNOWN && NOT_SQL_SERVER.contains(first.key());
    }
    for (int at = 1; at < statement.size(); at++) {
      if ((statement.is(at, "[") && isRefusedBracket(statement, at, engine))
          || (statement.is(at, "#")
              && BEFORE_VALUE.contains(statement.key(at - 1))
              && !statement.is(at - 2, "."))) {
        return true;
      }
    }
    return false;
  }

  /** Whether a bracket that another engine takes for a quote is no subscript or array here. */
  private static boolean isRefusedBracket(Tokens statement, int at, Dialect engine) {
    String before = statement.key(at - 1);
    // The second test keeps a column that is labelled like a keyword, as in t.from[1].
    if (engine == Dialect.MYSQL || (BEFORE_NAME.contains(before) && !statement.is(at - 2, "."))) {
      return true;
    }
    boolean nested = before.equals(",") && statement.is(at - 2, "]");
    return engine == Dialect.POSTGRESQL
        && BEFORE_VALUE.contains(before)
        && !nested
        && !statement.is(at - 2, ".");
  }
}
