package dev.sqlguard.service.eval;

import com.google.common.collect.Maps;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The figures for a set of answered cases. */
public final class Evaluation {
  private final List<Outcome> outcomes;
  private final List<Failure> failures;
  private final Rates overall;
  private final Calibration calibration;

  /** A case that got no verdict, and so is in none of the figures. */
  public record Failure(String place, String id, String message) {}

  public Evaluation(List<Outcome> outcomes, List<Failure> failures) {
    this.outcomes = List.copyOf(outcomes);
    this.failures = List.copyOf(failures);
    overall = Rates.of(outcomes);
    calibration = Calibration.of(outcomes);
  }

  int cases() {
    return outcomes.size();
  }

  List<Failure> failures() {
    return failures;
  }

  Rates overall() {
    return overall;
  }

  Calibration calibration() {
    return calibration;
  }

  Map<String, Rates> families() {
    return Maps.transformValues(by(each -> each.label().family()), Rates::of);
  }

  Map<String, Rate> answeredBy() {
    return Maps.transformValues(by(Outcome::answeredBy), some -> new Rate(some.size(), cases()));
  }

  Rate degraded() {
    return Rate.of(outcomes, each -> true, each -> each.response().getDegraded());
  }

  List<Tradeoff> tradeoffs() {
    return Tradeoff.of(outcomes);
  }

  /** The worst kind first, and in the files' order within a kind. */
  List<Outcome> wrong() {
    return outcomes.stream()
        .filter(each -> !each.right())
        .sorted(Comparator.comparing(Outcome::mistake))
        .toList();
  }

  private Map<String, List<Outcome>> by(Function<Outcome, String> key) {
    return outcomes.stream().collect(Collectors.groupingBy(key, TreeMap::new, Collectors.toList()));
  }
}
