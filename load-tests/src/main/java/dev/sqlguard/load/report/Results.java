package dev.sqlguard.load.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * All that the phases have found so far, by name, in order.
 *
 * @param setting the machine, the versions and the requests
 * @param cascade the models, in the order they are asked
 * @param residentMb the server's memory at each second of the soak
 */
public record Results(
    Map<String, String> setting,
    List<String> cascade,
    Map<String, Run> runs,
    Map<String, Figure> figures,
    List<Double> residentMb,
    List<String> failures) {
  public static final String BATCH = "CheckBatch";
  public static final String HELD_OUT = "CheckBatch, held-out cases";
  public static final String FILE_STEADY = "check FILE, steady";
  public static final String FILE_WHOLE = "check FILE, with start-up";
  public static final String SOAK = "Soak";

  public static final String BASELINE_PASS = "Baseline, one pass on one thread";
  public static final String BASELINE = "Baseline, best on all cores";
  public static final String LIMIT = "Limit: bare parse and passes";
  public static final String RULES_STEADY = "check --rules-only, steady";
  public static final String RULES_WHOLE = "check --rules-only, with start-up";
  public static final String SQLGLOT_ONE = "sqlglot parse, one process";
  public static final String SQLGLOT_ALL = "sqlglot parse, a process a core";
  public static final String ONE_CASE = "One-case check";
  public static final String PEAK = "Server's peak resident memory";
  public static final String TREND = "Server's memory trend";

  public Results() {
    this(
        new LinkedHashMap<>(),
        new ArrayList<>(),
        new LinkedHashMap<>(),
        new LinkedHashMap<>(),
        new ArrayList<>(),
        new ArrayList<>());
  }

  public void put(String name, double value, String unit, String note) {
    figures.put(name, new Figure(value, unit, note));
  }

  public Optional<Run> run(String name) {
    return Optional.ofNullable(runs.get(name));
  }

  public Optional<Double> figure(String name) {
    return Optional.ofNullable(figures.get(name)).map(Figure::value);
  }

  public Optional<Double> throughput(String name) {
    return run(name).map(Run::wholePerSecond);
  }
}
