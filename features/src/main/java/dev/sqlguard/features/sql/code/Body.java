package dev.sqlguard.features.sql.code;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.sqlguard.features.catalog.Routine;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.lex.Reading;
import dev.sqlguard.features.lex.Token;
import dev.sqlguard.features.lex.Tokens;
import dev.sqlguard.features.request.InvalidRequestException;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.effect.Effects;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The code of a view, routine or trigger, as plain statements.
 *
 * @param pieces empty when the code cannot be read
 * @param branches some of it runs only under a condition
 * @param loops some of it may run many times
 */
public record Body(
    String text, Dialect dialect, List<Piece> pieces, boolean branches, boolean loops) {
  private static final int CACHED_CHARS = 1_000_000;
  private static final Set<String> SQL_LANGUAGES = Set.of("", "sql", "plpgsql");

  /**
   * A statement, or an expression made into a SELECT.
   *
   * @param yields its values may come out of the routine
   */
  public record Piece(Tokens tokens, List<Effect> effects, boolean yields) {}

  private record Source(String text, Dialect dialect, boolean procedural) {}

  private static final LoadingCache<Source, Body> CACHE =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(CACHED_CHARS)
          .weigher((Source key, Body unused) -> 100 + key.text.length())
          .build(Body::read);

  public static Body ofView(String query, Dialect dialect) {
    return CACHE.get(new Source(query, dialect, false));
  }

  static Body ofTrigger(String body, Dialect dialect) {
    return CACHE.get(new Source(body, dialect, true));
  }

  public static Body of(Routine routine, Dialect dialect) {
    String language = routine.language();
    return CACHE.get(
        new Source(
            SQL_LANGUAGES.contains(language) ? routine.body() : "",
            language.equals("plpgsql") ? Dialect.POSTGRESQL : dialect,
            // In PostgreSQL's plain SQL, SELECT INTO makes a table.
            !language.equals("sql") || dialect == Dialect.MYSQL));
  }

  public boolean readable() {
    return !pieces.isEmpty();
  }

  private static Body read(Source source) {
    Dialect dialect = source.dialect();
    List<Piece> pieces = new ArrayList<>();
    boolean branches = false;
    boolean loops = false;
    try {
      // Every reading counts, as it does for a statement.
      for (Reading reading : Reading.all(source.text(), dialect, "context.schema")) {
        List<Tokens> statements = reading.statements();
        if (statements.stream().flatMap(s -> s.list().stream()).anyMatch(Token::isAmbiguous)) {
          return new Body(source.text(), dialect, List.of(), false, false);
        }
        if (reading.dialect() != dialect && !statements.stream().allMatch(Tokens::wellFormed)) {
          continue;
        }
        Blocks blocks = new Blocks(dialect, source.procedural());
        statements.forEach(blocks::read);
        for (Blocks.Plain plain : blocks.found) {
          Piece piece =
              new Piece(plain.tokens(), Effects.of(plain.tokens(), dialect), plain.yields());
          if (reading.dialect() == dialect || piece.effects().stream().anyMatch(Body::named)) {
            pieces.add(piece);
          }
        }
        branches |= blocks.branches;
        loops |= blocks.loops;
      }
    } catch (InvalidRequestException pastALimit) {
      pieces.clear();
    }
    return new Body(source.text(), dialect, List.copyOf(pieces), branches, loops);
  }

  /** Of another engine's reading only a plain write counts: the code is known to have compiled. */
  private static boolean named(Effect effect) {
    return effect.target().isPresent();
  }
}
