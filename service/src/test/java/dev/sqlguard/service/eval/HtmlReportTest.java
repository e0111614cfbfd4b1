package dev.sqlguard.service.eval;

import static dev.sqlguard.service.eval.Outcomes.scored;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Struct;
import com.google.protobuf.util.Values;
import dev.sqlguard.v1.Action;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.Finding;
import dev.sqlguard.v1.Step;
import dev.sqlguard.v1.Verdict;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class HtmlReportTest {
  private static final String TEXT = "'><script>%s</script>\u202e";

  @Test
  void escapesUsersTextWhereverItStands() throws IOException {
    CheckRequest request =
        CheckRequest.newBuilder()
            .setId(TEXT)
            .setIntent(TEXT)
            .addConstraints(TEXT)
            .addHistory(Step.newBuilder().setResult(TEXT))
            .setAction(
                Action.newBuilder()
                    .setTool(TEXT)
                    .setArgs(Struct.newBuilder().putFields(TEXT, Values.of(TEXT))))
            .build();
    Outcome wrong =
        new Outcome(
            TEXT,
            new Label(TEXT, Set.of(Verdict.VERDICT_BLOCK), TEXT),
            request,
            scored("block", 0).response().toBuilder()
                .setModel(TEXT)
                .addFindings(Finding.newBuilder().setCode(TEXT).setMessage(TEXT))
                .build());
    Evaluation evaluation =
        new Evaluation(List.of(wrong), List.of(new Evaluation.Failure(TEXT, TEXT, TEXT)));

    assertThat(HtmlReport.of(evaluation, List.of(), List.of(TEXT)))
        .contains("&#39;&gt;&lt;script&gt;%s&lt;/script&gt;\\u{202E}")
        .doesNotContain("<script", "\u202e");
  }

  @Test
  void drawsBothPlotsAndLoadsNothing() throws IOException {
    Evaluation evaluation = Outcomes.of(scored("allow", 0.1), scored("block", 0.9));
    assertThat(HtmlReport.of(evaluation, List.of(), List.of()))
        .contains("<polyline class='missed'", "<polyline class='held'", "<circle")
        .doesNotContain("src=", "href=", "url(", "@import", "NaN");
  }

  @Test
  void needsNoCases() throws IOException {
    assertThat(HtmlReport.of(Outcomes.of(), List.of(), List.of()))
        .contains("no such cases")
        .doesNotContain("NaN");
  }
}
