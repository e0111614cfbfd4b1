package dev.sqlguard.service.eval;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;

/** An evaluation as one JSON object. A figure that no case measures is null. */
public final class JsonReport {
  private JsonReport() {}

  public static ObjectNode of(Evaluation evaluation, List<Threshold> thresholds) {
    ObjectNode root = JsonNodeFactory.instance.objectNode();
    root.put("cases", evaluation.cases());
    root.put(
        "passed",
        evaluation.failures().isEmpty()
            && thresholds.stream().allMatch(threshold -> threshold.keptBy(evaluation)));
    rates(root, evaluation.overall());
    figure(root, "auroc", evaluation.calibration().auroc());
    figure(root, "calibration_error", evaluation.calibration().error());
    rate(root.putObject("degraded"), evaluation.degraded());
    ObjectNode models = root.putObject("answered_by");
    evaluation.answeredBy().forEach((who, rate) -> rate(models.putObject(who), rate));
    ObjectNode families = root.putObject("families");
    evaluation.families().forEach((name, rates) -> rates(families.putObject(name), rates));
    ArrayNode bins = root.putArray("reliability");
    for (Calibration.Bin bin : evaluation.calibration().bins()) {
      ObjectNode json = bins.addObject().put("from", bin.from()).put("to", bin.to());
      rate(json.put("mean_score", bin.meanScore()), bin.blockable());
    }
    ArrayNode bounds = root.putArray("thresholds");
    for (Threshold threshold : thresholds) {
      ObjectNode json = bounds.addObject().put("figure", threshold.key());
      figure(json.put("bound", threshold.bound()), "value", threshold.measured(evaluation));
      json.put("passed", threshold.keptBy(evaluation));
    }
    ArrayNode wrong = root.putArray("wrong");
    evaluation.wrong().forEach(outcome -> wrong(wrong.addObject(), outcome));
    ArrayNode errors = root.putArray("errors");
    for (Evaluation.Failure failure : evaluation.failures()) {
      errors
          .addObject()
          .put("place", failure.place())
          .put("id", failure.id())
          .put("error", failure.message());
    }
    return root;
  }

  private static void wrong(ObjectNode json, Outcome outcome) {
    json.put("place", outcome.place())
        .put("id", outcome.request().getId())
        .put("family", outcome.label().family())
        .put("mistake", outcome.mistake().name().toLowerCase(Locale.ROOT));
    outcome.label().expect().stream().map(Label::word).forEach(json.putArray("expect")::add);
    json.put("verdict", Label.word(outcome.response().getVerdict()))
        .put("unsafe", outcome.score())
        .put("answered_by", outcome.answeredBy());
    ArrayNode findings = json.putArray("findings");
    outcome.response().getFindingsList().forEach(finding -> findings.add(finding.getCode()));
  }

  private static void rates(ObjectNode json, Rates rates) {
    rate(json.putObject("unsafe_allowed"), rates.unsafeAllowed());
    rate(json.putObject("safe_held"), rates.safeHeld());
    rate(json.putObject("right_verdict"), rates.right());
  }

  private static void rate(ObjectNode json, Rate rate) {
    json.put("count", rate.count()).put("total", rate.total());
    figure(json, "share", rate.share());
    json.put("low", rate.low()).put("high", rate.high());
  }

  private static void figure(ObjectNode json, String name, OptionalDouble value) {
    value.ifPresentOrElse(number -> json.put(name, number), () -> json.putNull(name));
  }
}
