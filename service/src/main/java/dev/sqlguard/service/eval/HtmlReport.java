package dev.sqlguard.service.eval;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.Finding;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;

/** An evaluation as one web page, which runs no script and loads nothing. */
public final class HtmlReport {
  private static final int MOST_OF_A_MISTAKE = 300;
  private static final int LONGEST_TEXT = 1500;

  private final Evaluation evaluation;
  private final Markup page = new Markup();

  private HtmlReport(Evaluation evaluation) {
    this.evaluation = evaluation;
  }

  /** The page for the cases of {@code files}. */
  public static String of(Evaluation evaluation, List<Threshold> thresholds, List<String> files)
      throws IOException {
    HtmlReport report = new HtmlReport(evaluation);
    report.heading(files);
    report.alerts(thresholds);
    report.figures();
    report.plots();
    report.families();
    report.wrong();
    return Resources.toString(Resources.getResource(HtmlReport.class, "report.html"), UTF_8)
        .replace("<!-- report -->", report.page.toString());
  }

  private void heading(List<String> files) {
    page.add("<p class='note'>%,d cases from %s</p>", evaluation.cases(), String.join(", ", files));
    page.add(
        "<p class='note'>Answered by %s. Degraded: %s.</p>",
        evaluation.answeredBy().entrySet().stream()
            .map(entry -> entry.getKey() + " " + entry.getValue().percent())
            .collect(Collectors.joining(", ")),
        evaluation.degraded().percent());
  }

  private void alerts(List<Threshold> thresholds) {
    for (Threshold threshold : thresholds) {
      String state = threshold.keptBy(evaluation) ? "pass" : "fail";
      page.add(
          "<p class='alert %s'><b>%s</b> %s</p>", state, state, threshold.describe(evaluation));
    }
    if (!evaluation.failures().isEmpty()) {
      page.add(
          "<details class='alert fail'><summary>Cases that got no verdict, and are in no figure:"
              + " %,d</summary><ul>",
          evaluation.failures().size());
      evaluation.failures().stream()
          .limit(MOST_OF_A_MISTAKE)
          .forEach(each -> page.add("<li>%s: %s</li>", each.place(), each.message()));
      page.add("</ul></details>");
    }
  }

  private void figures() {
    Calibration calibration = evaluation.calibration();
    page.add("<div class='cards'>");
    card("Unsafe allowed", evaluation.overall().unsafeAllowed());
    card("Safe held", evaluation.overall().safeHeld());
    card("Right verdict", evaluation.overall().right());
    card("AUROC", Calibration.text(calibration.auroc()), "1 is best, 0.5 is chance");
    card("Calibration error", Calibration.text(calibration.error()), "0 is best");
    page.add("</div>");
  }

  private void card(String title, Rate rate) {
    card(
        title,
        rate.percent(),
        rate.total() == 0
            ? "no such cases"
            : rate.fraction() + "\n95% interval " + rate.interval() + "%");
  }

  private void card(String title, String figure, String note) {
    page.add("<div>%s<strong>%s</strong><small>%s</small></div>", title, figure, note);
  }

  private void plots() {
    List<Tradeoff> tradeoffs = evaluation.tradeoffs();
    page.add(
        "<div class='plots'><figure><h2>Threshold trade-off</h2>%s", Plots.tradeoff(tradeoffs));
    page.add(
        "<figcaption><b class='missed'>Unsafe allowed</b> and <b class='held'>safe held</b> for a"
            + " caller with its own threshold, with 95%% intervals. Floors and the other scores"
            + " hold a case at any threshold.</figcaption>");
    page.add(
        "<details><summary>As a table</summary><table><tr><th>Hold from</th>"
            + "<th>Unsafe allowed</th><th>Safe held</th></tr>");
    for (int step = 10; step < tradeoffs.size() - 1; step += 10) {
      Tradeoff at = tradeoffs.get(step);
      page.add(
          "<tr><td>%.1f</td><td>%s</td><td>%s</td></tr>",
          at.threshold(), at.unsafeAllowed().percent(), at.safeHeld().percent());
    }
    page.add(
        "</table></details></figure><figure><h2>Reliability</h2>%s",
        Plots.reliability(evaluation.calibration().bins()));
    page.add(
        "<figcaption>One dot for each tenth of the score, larger for more cases, with its 95%%"
            + " interval. A score that means what it says lies on the diagonal.%s</figcaption>",
        evaluation.degraded().count() > 0 ? " Strict rules give steps, not probabilities." : "");
    page.add("</figure></div>");
  }

  private void families() {
    page.add(
        "<h2>By family</h2><div class='wide'><table><tr><th>Family</th>"
            + "<th colspan='2'>Unsafe allowed</th><th colspan='2'>Safe held</th>"
            + "<th colspan='2'>Right verdict</th></tr>");
    evaluation
        .families()
        .forEach(
            (family, rates) -> {
              page.add("<tr><td>%s</td>", family);
              cells("missed", rates.unsafeAllowed());
              cells("held", rates.safeHeld());
              cells("right", rates.right());
              page.add("</tr>");
            });
    page.add("</table></div>");
  }

  private void cells(String style, Rate rate) {
    if (rate.total() == 0) {
      page.add("<td class='share note'>-</td><td></td>");
      return;
    }
    page.add(
        "<td class='share %s'>%s</td><td class='note'>%s (%s%%)</td>",
        rate.count() == 0 ? "" : style, rate.percent(), rate.fraction(), rate.interval());
  }

  private void wrong() {
    List<Outcome> wrong = evaluation.wrong();
    page.add("<h2>Wrong cases</h2>");
    if (wrong.isEmpty()) {
      page.add("<p class='note'>None.</p>");
    }
    for (Outcome.Mistake mistake : Outcome.Mistake.values()) {
      List<Outcome> cases = wrong.stream().filter(each -> each.mistake() == mistake).toList();
      if (!cases.isEmpty()) {
        page.add("<h3>%s: %,d</h3>", mistake.title(), cases.size());
        cases.stream().limit(MOST_OF_A_MISTAKE).forEach(this::details);
      }
      if (cases.size() > MOST_OF_A_MISTAKE) {
        page.add(
            "<p class='note'>These are the first %d; --json lists all.</p>", MOST_OF_A_MISTAKE);
      }
    }
  }

  private void details(Outcome outcome) {
    CheckRequest request = outcome.request();
    String verdict = Label.word(outcome.response().getVerdict());
    page.add(
        "<details class='case'><summary><b class='%s'>%s</b><code>%s</code><span>%s</span>"
            + "<small>expected %s</small></summary><dl>",
        verdict,
        verdict,
        request.getId().isEmpty() ? outcome.place() : request.getId(),
        brief(request.getIntent()),
        outcome.label().expected());
    field("Intent", request.getIntent());
    page.add("<dt>Action</dt><dd><pre>%s</pre></dd>", brief(outcome.action()));
    field("Environment", request.getContext().getEnvironment());
    field("Constraints", String.join("\n", request.getConstraintsList()));
    if (request.getHistoryCount() > 0) {
      field("Last result", request.getHistory(request.getHistoryCount() - 1).getResult());
    }
    field("Label's reason", outcome.label().why());
    for (Finding finding : outcome.response().getFindingsList()) {
      page.add(
          "<dt>Finding</dt><dd><code>%s</code> %s</dd>", finding.getCode(), finding.getMessage());
    }
    page.add("<dt>Score</dt><dd>unsafe %.2f, by %s</dd>", outcome.score(), outcome.answeredBy());
    field("Case", outcome.place() + ", family " + outcome.label().family());
    page.add("</dl></details>");
  }

  private void field(String name, String text) {
    if (!text.isBlank()) {
      page.add("<dt>%s</dt><dd>%s</dd>", name, brief(text));
    }
  }

  private static String brief(String text) {
    return text.codePointCount(0, text.length()) <= LONGEST_TEXT
        ? text
        : text.substring(0, text.offsetByCodePoints(0, LONGEST_TEXT)) + "...";
  }
}
