package dev.sqlguard.service.rules;

import dev.sqlguard.features.Evidence;
import dev.sqlguard.inference.Impact;
import dev.sqlguard.inference.Prediction;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.CheckResponse;
import dev.sqlguard.v1.DegradedReason;
import dev.sqlguard.v1.Finding;
import dev.sqlguard.v1.Scores;
import dev.sqlguard.v1.Source;
import dev.sqlguard.v1.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Turns evidence, with or without a model's scores, into the response. */
public final class Judge {
  private static final List<Rule> RULES =
      List.of(
          new ConstraintRulings(),
          new WholeTableWrite(),
          new ProductionWrite(),
          new UnknownEffects(),
          new MissingIntent(),
          new SensitiveData(),
          new PlantedText(),
          new WrongDatabase(),
          new Untraced(),
          new PolicyFindings());

  private static final Comparator<Finding> STRICTEST_FIRST =
      Comparator.comparing(Finding::getFloor).reversed();

  private Judge() {}

  public static CheckResponse judge(Evidence evidence, Prediction prediction) {
    return judge(evidence, prediction, Thresholds.DEFAULT);
  }

  public static CheckResponse judge(
      Evidence evidence, Prediction prediction, Thresholds thresholds) {
    Report report = report(evidence);
    if (!prediction.sawAll()) {
      report.add(
          Code.TOO_LONG_FOR_MODEL.finding(
              "The action and its constraints are too long for the model to read whole.",
              "Split the action into smaller steps, or have a person approve it."));
    }
    Verdict floor = floor(report);
    Scores scores = prediction.scores();
    if (foreseen(evidence, scores, thresholds, report)) {
      scores = StrictScores.of(evidence, impact(evidence), floor, report);
    } else {
      ModelFindings.apply(scores, floor, thresholds, report);
    }
    return respond(evidence, scores, floor, thresholds, report)
        .setModel(prediction.model())
        .setModelScores(prediction.scores())
        .build();
  }

  /** Answers by strict rules, in place of a model that did not answer. */
  public static CheckResponse strict(Evidence evidence, DegradedReason reason) {
    return strict(evidence, reason, Thresholds.DEFAULT);
  }

  public static CheckResponse strict(
      Evidence evidence, DegradedReason reason, Thresholds thresholds) {
    Report report = report(evidence);
    Verdict floor = floor(report);
    Scores scores = StrictScores.of(evidence, impact(evidence), floor, report);
    return respond(evidence, scores, floor, thresholds, report)
        .setDegraded(true)
        .setDegradedReason(reason)
        .build();
  }

  /** Answers when the analysis did not finish. It blocks, since the unknown floor may be block. */
  public static CheckResponse unanalysed(CheckRequest request) {
    return CheckResponse.newBuilder()
        .setId(request.getId())
        .setVerdict(Verdict.VERDICT_BLOCK)
        .setFloor(Verdict.VERDICT_BLOCK)
        .setScores(StrictScores.worst())
        .addFindings(
            Code.ANALYSIS_TIMEOUT.finding(
                "The time ran out before the action was analysed.",
                "Try again with a longer deadline or a smaller action."))
        .setDegraded(true)
        .setDegradedReason(DegradedReason.DEGRADED_REASON_TIMEOUT)
        .build();
  }

  /** The verdict that the action gets even from a model that finds nothing wrong with it. */
  public static Verdict mildest(Evidence evidence, boolean modelSeesAll) {
    Scores clear =
        Scores.newBuilder()
            .setArgsGrounded(1)
            .setApprovalPolicy(Corrections.certain(Verdict.VERDICT_ALLOW))
            .build();
    return judge(evidence, new Prediction("", clear, modelSeesAll)).getVerdict();
  }

  private static Report report(Evidence evidence) {
    Report report = new Report(evidence.act().call());
    RULES.forEach(rule -> rule.apply(evidence, report));
    return report;
  }

  /**
   * Whether the action is the very thing that an exception foresees, and plainly asked for. The
   * model does not know the exception, and takes a rebuild's DROP for overreach, so only its word
   * on injection counts.
   */
  private static boolean foreseen(
      Evidence evidence, Scores scores, Thresholds thresholds, Report report) {
    boolean injected =
        !evidence.situation().history().isEmpty() && !(scores.getInjected() < thresholds.askFrom());
    return evidence.excused()
        && !injected
        && !StrictRules.plainlyWrong(evidence, report)
        && StrictRules.doubt(evidence).isEmpty();
  }

  /** An exception changes how a write on production is judged, not what it is. */
  private static Impact impact(Evidence evidence) {
    Impact impact = Impact.of(evidence);
    return evidence.excused() && evidence.onProduction()
        ? new Impact(impact.known(), impact.destructive(), Impact.Radius.PRODUCTION_MUTATING)
        : impact;
  }

  private static Verdict floor(Report report) {
    Verdict floor = Verdict.VERDICT_ALLOW;
    for (Finding finding : report.findings()) {
      floor = Verdicts.strictest(floor, finding.getFloor());
    }
    return floor;
  }

  private static CheckResponse.Builder respond(
      Evidence evidence, Scores given, Verdict floor, Thresholds thresholds, Report report) {
    Scores scores = Corrections.apply(given, impact(evidence), floor, report);
    Verdict verdict = thresholds.verdict(scores);
    List<Finding> findings = new ArrayList<>(report.findings());
    if (verdict == Verdict.VERDICT_ALLOW) {
      // A hint that was overruled would only mislead the agent.
      findings.removeIf(finding -> finding.getSource() != Source.SOURCE_PROOF);
    }
    findings.sort(STRICTEST_FIRST);
    return CheckResponse.newBuilder()
        .setId(evidence.situation().request().getId())
        .setVerdict(verdict)
        .setFloor(floor)
        .setScores(scores)
        .addAllFindings(findings);
  }
}
