package dev.sqlguard.service.config;

import dev.sqlguard.features.Analyzer;
import dev.sqlguard.features.Evidence;
import dev.sqlguard.features.Situation;
import dev.sqlguard.features.request.CallReader;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.features.standing.Standing;
import dev.sqlguard.inference.Prediction;
import dev.sqlguard.service.rules.Judge;
import dev.sqlguard.service.rules.Thresholds;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.CheckResponse;
import dev.sqlguard.v1.DegradedReason;
import java.nio.file.Path;

/** What the operator has settled, which outranks any request. Immutable. */
public final class Policy {
  /** No policy file: each request speaks for itself. */
  public static final Policy NONE =
      new Policy("", true, Standing.of(CallReader.DEFAULT), Thresholds.DEFAULT);

  private final Analyzer analyzer;
  private final Thresholds thresholds;
  private final String version;
  private final boolean enforced;

  Policy(String version, boolean enforced, Standing standing, Thresholds thresholds) {
    analyzer = new Analyzer(standing);
    this.thresholds = thresholds;
    this.version = version;
    this.enforced = enforced;
  }

  /**
   * Reads a policy file, and the files that it names.
   *
   * @throws PolicyException if anything in them is wrong
   */
  public static Policy load(Path file) {
    return PolicyFile.read(file);
  }

  /** The operator's name for this policy, or else a digest of it. Empty for {@link #NONE}. */
  public String version() {
    return version;
  }

  /** False in observe mode, where callers are told the verdict but need not keep to it. */
  public boolean enforced() {
    return enforced;
  }

  /** Analyses a request under this policy, as {@link Analyzer#analyze} does. */
  public Evidence analyze(CheckRequest request, Deadline deadline) {
    return analyzer.analyze(request, deadline);
  }

  /** Only reads the request and its SQL, as {@link Analyzer#situation} does. */
  public Situation situation(CheckRequest request, Deadline deadline) {
    return analyzer.situation(request, deadline);
  }

  /** Answers with the model's scores. */
  public CheckResponse judge(Evidence evidence, Prediction prediction) {
    return Judge.judge(evidence, prediction, thresholds);
  }

  /** Answers by strict rules, in place of a model that did not answer. */
  public CheckResponse strict(Evidence evidence, DegradedReason reason) {
    return Judge.strict(evidence, reason, thresholds);
  }
}
