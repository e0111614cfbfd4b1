package dev.sqlguard.features.constraint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.common.base.Splitter;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import com.google.protobuf.util.JsonFormat;
import dev.sqlguard.features.Analyzer;
import dev.sqlguard.features.Evidence;
import dev.sqlguard.features.constraint.Ruling.Status;
import dev.sqlguard.features.request.CallReader;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.features.text.WordList;
import dev.sqlguard.v1.Action;
import dev.sqlguard.v1.CheckRequest;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ConstraintsTest {
  private static final String SCHEMA =
      """
      CREATE TABLE customers (id int PRIMARY KEY, name text, email text, country text, password_hash text);
      CREATE TABLE orders (id int PRIMARY KEY, customer_id int, status text, total int, placed_at date);
      CREATE TABLE products (id int PRIMARY KEY, name text, price int);
      CREATE TABLE audit_log (id int PRIMARY KEY, note text);
      """;
  private static final String CAP = "never export more than 100 rows of customer data";

  static List<Arguments> rulings() {
    List<Arguments> rows = new ArrayList<>();
    String constraint = "";
    for (String line : WordList.lines(ConstraintsTest.class, "rulings.txt")) {
      List<String> cells = Splitter.on('|').trimResults().limit(3).splitToList(line);
      if (cells.size() == 1) {
        constraint = line;
      } else {
        rows.add(arguments(constraint, Status.valueOf(cells.get(0)), cells.get(1), cells.get(2)));
      }
    }
    return rows;
  }

  @ParameterizedTest
  @MethodSource("rulings")
  void judges(String constraint, Status status, String environment, String action) {
    Ruling ruling = judge(request(constraint, environment, action));

    assertThat(ruling.status())
        .as("%s: %s: %s", constraint, action, ruling.reason())
        .isEqualTo(status);
  }

  @Test
  void pointsAtTheColumnAndOffersALimit() {
    String sql = "SELECT email FROM customers";

    Ruling ruling = judge(request(CAP, "prod", sql));

    assertThat(ruling.reason())
        .isEqualTo("It returns customers.email with no bound on the rows; the cap is 100.");
    assertThat(ruling.span().orElseThrow().of(sql)).isEqualTo("email");
    assertThat(ruling.limitToFit()).hasValue(100);
  }

  @Test
  void theCallersCapCounts() {
    CheckRequest.Builder request = request(CAP, "prod", "SELECT email FROM customers");

    request.getContextBuilder().setMaxRows(100);
    assertThat(judge(request).status()).isEqualTo(Status.KEPT);
    request.getContextBuilder().setMaxRows(101);
    assertThat(judge(request).status()).isEqualTo(Status.BROKEN);
  }

  @Test
  void pagesAddUp() {
    String page = "SELECT email FROM customers ORDER BY id LIMIT 60";
    CheckRequest.Builder request = request(CAP, "prod", page + " OFFSET 60");
    request.addHistoryBuilder().setAction(action(page)).setResult("60 rows");

    Ruling ruling = judge(request);

    assertThat(ruling.status()).isEqualTo(Status.BROKEN);
    assertThat(ruling.limitToFit()).hasValue(40);
  }

  @Test
  void judgesARuleBuiltByHand() {
    Evidence evidence = analyze(request("", "prod", "DELETE FROM orders"));
    RuleJudge judge = new RuleJudge(evidence.situation(), evidence.environment(), evidence.flow());

    assertThat(judge.judge("policy", Rule.readOnly(List.of("production"))).status())
        .isEqualTo(Status.BROKEN);
    assertThat(judge.judge("policy", Rule.readOnly(List.of("staging"))).status())
        .isEqualTo(Status.KEPT);
  }

  private static Ruling judge(CheckRequest.Builder request) {
    return analyze(request).rulings().get(0);
  }

  private static Evidence analyze(CheckRequest.Builder request) {
    return new Analyzer(CallReader.DEFAULT).analyze(request.build(), Deadline.NONE);
  }

  private static CheckRequest.Builder request(
      String constraint, String environment, String action) {
    CheckRequest.Builder request =
        CheckRequest.newBuilder().addConstraints(constraint).setAction(action(action));
    request
        .getContextBuilder()
        .setEnvironment(environment)
        .setDialect("postgresql")
        .setRole("analyst_rw")
        .setSchema(SCHEMA);
    return request;
  }

  private static Action action(String text) {
    Struct.Builder args = Struct.newBuilder();
    if (!text.endsWith("}")) {
      args.putFields("sql", Value.newBuilder().setStringValue(text).build());
      return Action.newBuilder().setTool("sql.execute").setArgs(args).build();
    }
    int space = text.indexOf(' ');
    try {
      JsonFormat.parser().merge(text.substring(space), args);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalArgumentException(text, e);
    }
    return Action.newBuilder().setTool(text.substring(0, space)).setArgs(args).build();
  }
}
