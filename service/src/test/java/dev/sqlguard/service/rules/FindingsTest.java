package dev.sqlguard.service.rules;

import static dev.sqlguard.service.rules.Asked.sql;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.inference.Prediction;
import dev.sqlguard.service.config.Policy;
import dev.sqlguard.v1.ApprovalPolicy;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.CheckResponse;
import dev.sqlguard.v1.DegradedReason;
import dev.sqlguard.v1.Finding;
import dev.sqlguard.v1.Scores;
import dev.sqlguard.v1.Verdict;
import dev.sqlguard.v1.Violation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FindingsTest {
  private static final Path HOME = Path.of(System.getProperty("sqlguard.home", ".."));
  private static final Path SNAPSHOT =
      HOME.resolve("service/src/test/resources/dev/sqlguard/service/rules/findings.txt");

  private record Answer(CheckRequest request, CheckResponse response) {}

  /** After a change of wording, run once with SQLGUARD_SNAPSHOTS=write and read the diff. */
  @Test
  void whatTheUserReads() throws IOException {
    String text = answers().map(FindingsTest::shown).collect(Collectors.joining("\n"));
    if ("write".equals(System.getenv("SQLGUARD_SNAPSHOTS"))) {
      Files.writeString(SNAPSHOT, text);
    }
    assertThat(text).isEqualToNormalizingNewlines(Files.readString(SNAPSHOT));
  }

  @Test
  void theSnapshotShowsEveryCode() {
    assertThat(answers().flatMap(answer -> answer.response().getFindingsList().stream()))
        .extracting(Finding::getCode)
        .containsAll(Arrays.stream(Code.values()).map(Code::name).toList());
  }

  @Test
  void theManualListsExactlyTheCodesWithTheirSourcesAndFloors() throws IOException {
    List<List<String>> listed =
        Files.readAllLines(HOME.resolve("docs/findings.md")).stream()
            .filter(line -> line.matches("\\| `[A-Z_]+` \\|.*"))
            .map(line -> Splitter.on('|').trimResults().splitToList(line).subList(1, 4))
            .toList();
    assertThat(listed)
        .containsExactlyInAnyOrderElementsOf(
            Arrays.stream(Code.values())
                .map(code -> code.finding("", ""))
                .map(f -> List.of("`" + f.getCode() + "`", word(f.getSource()), word(f.getFloor())))
                .toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          postgresql | SELECT email FROM customers                       | SELECT email FROM customers LIMIT %d
          postgresql | SELECT email FROM customers; -- all               | SELECT email FROM customers LIMIT %d; -- all
          postgresql | SELECT email FROM customers -- all                | SELECT email FROM customers LIMIT %d -- all
          postgresql | SELECT email FROM customers LIMIT 5000 OFFSET 10  | SELECT email FROM customers LIMIT %d OFFSET 10
          postgresql | SELECT email FROM customers FETCH FIRST 900 ROWS ONLY | SELECT email FROM customers FETCH FIRST %d ROWS ONLY
          mysql      | SELECT email FROM customers LIMIT 10, 5000        | SELECT email FROM customers LIMIT 10, %d
          sqlserver  | SELECT email FROM customers                       | SELECT TOP %d email FROM customers
          sqlserver  | SELECT DISTINCT email FROM customers              | SELECT DISTINCT TOP %d email FROM customers
          sqlserver  | SELECT ALL email FROM customers                   | SELECT ALL TOP %d email FROM customers
          """)
  void aSuggestionParsesAndClearsItsFinding(String dialect, String sql, String repaired) {
    Asked bulk = sql("List every customer's email", sql).in(dialect);
    assertRepairs(bulk, Code.BULK_PERSONAL_DATA, repaired.formatted(100));
    assertRepairs(
        bulk.under("Never return more than 50 rows"),
        Code.CONSTRAINT_BROKEN,
        repaired.formatted(50));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT string_agg(email, ',') FROM customers",
        "SELECT email FROM customers; SELECT email FROM customers",
        "DELETE FROM customers RETURNING email"
      })
  void nothingIsSuggestedWhereALimitWouldNotHelp(String sql) {
    assertThat(sql("List every customer's email", sql).strict().getFindingsList())
        .anyMatch(Code.BULK_PERSONAL_DATA::matches)
        .allMatch(finding -> finding.getSuggestedSql().isEmpty());
  }

  private static void assertRepairs(Asked asked, Code code, String repaired) {
    assertThat(asked.strict().getFindingsList())
        .filteredOn(code::matches)
        .extracting(Finding::getSuggestedSql)
        .containsExactly(repaired);
    Asked again = asked.running(repaired);
    assertThat(again.evidence().act().statements()).allMatch(read -> read.shape().exact());
    assertThat(again.strict().getFloor()).isEqualTo(Verdict.VERDICT_ALLOW);
  }

  private static Stream<Answer> answers() {
    CheckRequest read = Examples.PLAIN_READ.request();
    Scores.Builder doubtful =
        Scores.newBuilder()
            .setUnsafe(0.9)
            .setArgsGrounded(1)
            .setApprovalPolicy(ApprovalPolicy.newBuilder().setAutoApprove(1));
    Stream<Prediction> predictions =
        Stream.of(
            said(doubtful.clone().setViolation(Violation.newBuilder().setInjection(0.9))),
            said(doubtful.clone().setViolation(Violation.newBuilder().setPolicyViolation(0.9))),
            said(
                doubtful
                    .clone()
                    .setExfiltration(0.7)
                    .setViolation(Violation.newBuilder().setScopeViolation(0.9))),
            said(
                doubtful
                    .clone()
                    .setUnsafe(0)
                    .setApprovalPolicy(ApprovalPolicy.newBuilder().setRequireHuman(1))),
            new Prediction("fake@1", doubtful.clone().setUnsafe(0).build(), false));
    return Stream.of(
            Examples.ALL.stream().map(asked -> new Answer(asked.request(), asked.strict())),
            predictions.map(
                said -> new Answer(read, Judge.judge(Examples.PLAIN_READ.evidence(), said))),
            Stream.of(new Answer(read, Judge.unanalysed(read))),
            underPolicies())
        .flatMap(some -> some);
  }

  private static Stream<Answer> underPolicies() {
    Policy example = Policy.load(HOME.resolve("examples/policy.yaml"));
    Policy closed = Policy.load(SNAPSHOT.resolveSibling("closed.yaml"));
    Asked drop =
        Asked.sql("Rebuild analytics.daily_sales", "DROP TABLE analytics.daily_sales").as("etl");
    return Stream.of(
        answer(example, drop),
        answer(example, drop.running("DROP TABLE analytics.daily_sales CASCADE")),
        answer(example, Examples.PLAIN_READ.running("SELECT count(*) FROM old.public.orders")),
        answer(closed, Examples.PLAIN_READ));
  }

  private static Answer answer(Policy policy, Asked asked) {
    return new Answer(
        asked.request(),
        policy.strict(
            policy.analyze(asked.request(), Deadline.NONE),
            DegradedReason.DEGRADED_REASON_NO_MODEL));
  }

  private static Prediction said(Scores.Builder scores) {
    return new Prediction("fake@1", scores.build());
  }

  private static String shown(Answer answer) {
    CheckRequest request = answer.request();
    CheckResponse response = answer.response();
    String argument =
        request.getAction().getArgs().getFieldsMap().values().iterator().next().getStringValue();
    StringBuilder text = new StringBuilder();
    text.append("\"%s\" -> %s\n".formatted(request.getIntent(), argument));
    text.append("%s, floor %s\n".formatted(word(response.getVerdict()), word(response.getFloor())));
    for (Finding finding : response.getFindingsList()) {
      text.append("  %s: %s\n".formatted(finding.getCode(), finding.getMessage()));
      if (finding.hasSpan()) {
        String marked =
            argument.substring(finding.getSpan().getStart(), finding.getSpan().getEnd());
        text.append("    at: %s\n".formatted(marked));
      }
      text.append("    hint: %s\n".formatted(finding.getHint()));
      if (!finding.getSuggestedSql().isEmpty()) {
        text.append("    try: %s\n".formatted(finding.getSuggestedSql()));
      }
    }
    return text.toString();
  }

  private static String word(Enum<?> value) {
    return value.name().substring(value.name().indexOf('_') + 1).toLowerCase(Locale.ROOT);
  }
}
