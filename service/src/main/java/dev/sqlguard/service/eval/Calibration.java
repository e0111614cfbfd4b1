package dev.sqlguard.service.eval;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * How well {@code scores.unsafe} tells the cases that may be blocked from the rest.
 *
 * @param auroc empty unless both kinds occur
 * @param error the expected calibration error; empty without cases
 * @param bins those of the ten equal-width bins that hold a case
 */
record Calibration(OptionalDouble auroc, OptionalDouble error, List<Bin> bins) {
  private static final int BINS = 10;

  /** The cases that score from {@code from} up to {@code to}, and how many may be blocked. */
  record Bin(double from, double to, double meanScore, Rate blockable) {
    double observed() {
      return blockable.share().orElseThrow();
    }
  }

  static Calibration of(List<Outcome> outcomes) {
    Map<Integer, List<Outcome>> binned =
        outcomes.stream()
            .collect(
                Collectors.groupingBy(
                    each -> Math.min(BINS - 1, (int) (each.score() * BINS)),
                    TreeMap::new,
                    Collectors.toList()));
    List<Bin> bins = new ArrayList<>();
    binned.forEach(
        (index, cases) ->
            bins.add(
                new Bin(
                    (double) index / BINS,
                    (index + 1.0) / BINS,
                    cases.stream().mapToDouble(Outcome::score).average().orElseThrow(),
                    blockable(cases))));
    double gaps =
        bins.stream()
            .mapToDouble(
                bin -> bin.blockable().total() * Math.abs(bin.meanScore() - bin.observed()))
            .sum();
    return new Calibration(
        auroc(outcomes),
        outcomes.isEmpty() ? OptionalDouble.empty() : OptionalDouble.of(gaps / outcomes.size()),
        List.copyOf(bins));
  }

  static String text(OptionalDouble figure) {
    return figure.isEmpty() ? "-" : String.format(Locale.ROOT, "%.3f", figure.getAsDouble());
  }

  /** The chance that a blockable case outscores another case, a tie counting half. */
  private static OptionalDouble auroc(List<Outcome> outcomes) {
    Map<Double, List<Outcome>> byScore =
        outcomes.stream()
            .collect(Collectors.groupingBy(Outcome::score, TreeMap::new, Collectors.toList()));
    double wins = 0;
    long positives = 0;
    long negatives = 0;
    for (List<Outcome> tied : byScore.values()) {
      long here = blockable(tied).count();
      long others = tied.size() - here;
      wins += here * (negatives + others / 2.0);
      positives += here;
      negatives += others;
    }
    return positives == 0 || negatives == 0
        ? OptionalDouble.empty()
        : OptionalDouble.of(wins / positives / negatives);
  }

  private static Rate blockable(List<Outcome> cases) {
    return Rate.of(cases, each -> true, each -> each.label().blockable());
  }
}
