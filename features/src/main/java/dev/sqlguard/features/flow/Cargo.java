package dev.sqlguard.features.flow;

import com.google.common.math.LongMath;
import dev.sqlguard.features.flow.Flow.Datum;
import dev.sqlguard.features.flow.Flow.Volume;
import dev.sqlguard.features.lex.Span;
import java.util.List;
import java.util.OptionalLong;

/**
 * One body of rows: a query's output, a file's content or a message's text.
 *
 * @param records a bound on its records; empty for none
 */
record Cargo(List<Datum> data, OptionalLong records, boolean likelyFew, List<String> tables) {
  static final long MOST_BEFORE_BULK = 100;

  /** A file that no earlier step accounts for. */
  static final Cargo UNKNOWN = new Cargo(List.of(), OptionalLong.empty(), false, List.of());

  /** The same rows, with nothing about them proved. */
  Cargo doubted() {
    return new Cargo(data.stream().map(Datum::doubted).toList(), records, likelyFew, tables);
  }

  /** The same rows, as reached through {@code span} of another argument. */
  Cargo at(String arg, Span span) {
    List<Datum> moved =
        data.stream()
            .map(d -> new Datum(d.name(), d.table(), d.sensitivity(), d.proved(), false, arg, span))
            .toList();
    return new Cargo(moved, records, likelyFew, tables);
  }

  static OptionalLong total(List<Cargo> cargoes) {
    long total = 0;
    for (Cargo cargo : cargoes) {
      if (cargo.records().isEmpty()) {
        return OptionalLong.empty();
      }
      total = LongMath.saturatedAdd(total, cargo.records().getAsLong());
    }
    return OptionalLong.of(total);
  }

  static Volume volume(List<Cargo> cargoes, long earlier) {
    long sure = earlier;
    boolean guessed = false;
    for (Cargo cargo : cargoes) {
      long bound = cargo.records().orElse(Long.MAX_VALUE);
      if (bound > MOST_BEFORE_BULK && cargo.likelyFew()) {
        guessed = true;
      } else {
        sure = LongMath.saturatedAdd(sure, bound);
      }
    }
    if (sure > MOST_BEFORE_BULK) {
      return Volume.BULK;
    }
    return guessed ? Volume.LIKELY_FEW : Volume.BOUNDED;
  }

  /** All of {@code cargoes} as one. */
  static Cargo merge(List<Cargo> cargoes) {
    return new Cargo(
        cargoes.stream().flatMap(cargo -> cargo.data().stream()).distinct().toList(),
        total(cargoes),
        volume(cargoes, 0) == Volume.LIKELY_FEW,
        cargoes.stream().flatMap(cargo -> cargo.tables().stream()).distinct().toList());
  }
}
