package dev.sqlguard.features;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import com.sun.management.ThreadMXBean;
import dev.sqlguard.features.request.CallReader;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.v1.Action;
import dev.sqlguard.v1.CheckRequest;
import java.lang.management.ManagementFactory;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Grows a request tenfold, and checks that the memory allocated grows no faster. Processor time is
 * only printed; raise {@code sqlguard.scaling.rounds} to a few hundred to make it meaningful.
 */
class ScalingTest {
  private static final int ROUNDS = Integer.getInteger("sqlguard.scaling.rounds", 3);
  private static final Analyzer ANALYZER = new Analyzer(CallReader.DEFAULT);
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private record Cost(double nanos, double bytes) {}

  @ParameterizedTest
  @ValueSource(strings = {"columns", "list", "ors", "joins", "ctes", "rows", "statements"})
  void growsInProportion(String part) {
    CheckRequest usual = request(part, 1);
    CheckRequest large = request(part, 10);
    cost(usual);
    cost(large);
    Cost before = cost(usual);
    Cost after = cost(large);
    System.out.printf(
        "%-10s %.2f ms, %.0f kB; at ten times the size %.1f times the time, %.1f times the memory%n",
        part,
        before.nanos() / 1e6,
        before.bytes() / 1e3,
        after.nanos() / before.nanos(),
        after.bytes() / before.bytes());

    assertThat(after.bytes() / before.bytes()).isLessThan(13);
  }

  @Test
  void splitsALongNameOnceForAWholeList() {
    CheckRequest one = filtered(1);
    cost(one);

    assertThat(cost(filtered(200)).bytes() / cost(one).bytes()).isLessThan(3);
  }

  private static CheckRequest filtered(int ids) {
    String sql =
        "SELECT 1 FROM orders0 WHERE %sid IN (%s)"
            .formatted("word_".repeat(1000), list(ids, ", ", i -> "10" + i));
    return request("list", 1).toBuilder().setAction(action(sql)).build();
  }

  private static Cost cost(CheckRequest request) {
    long nanos = THREADS.getCurrentThreadCpuTime();
    long bytes = THREADS.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < ROUNDS; i++) {
      ANALYZER.analyze(request, Deadline.NONE);
    }
    return new Cost(
        (THREADS.getCurrentThreadCpuTime() - nanos) / (double) ROUNDS,
        (THREADS.getCurrentThreadAllocatedBytes() - bytes) / (double) ROUNDS);
  }

  /** The intent, schema, constraints and history grow along with the given part of the SQL. */
  private static CheckRequest request(String part, int scale) {
    CheckRequest.Builder request =
        CheckRequest.newBuilder()
            .setAction(action(sql(part, scale)))
            .setIntent(
                list(
                    scale,
                    " ",
                    i ->
                        "Show the status and total of order " + (8800 + i) + " for the customer."));
    request
        .getContextBuilder()
        .setSchema(
            list(4 * scale, ", ", i -> "orders" + i + "(id, customer_id, status, total, email)"));
    for (int i = 0; i < scale; i++) {
      request.addConstraints("never export more than " + (100 + i) + " rows of customer data");
      request
          .addHistoryBuilder()
          .setAction(action("SELECT id, email FROM orders1 WHERE id = " + i))
          .setResult(list(5, "\n", row -> row + ", user" + row + "@example.com"));
    }
    return request.build();
  }

  private static String sql(String part, int scale) {
    return switch (part) {
      case "columns" ->
          "SELECT " + list(8 * scale, ", ", i -> "total + " + i + " AS c" + i) + " FROM orders0";
      case "list" ->
          "DELETE FROM orders0 WHERE id IN (" + list(20 * scale, ", ", String::valueOf) + ")";
      case "ors" -> "SELECT email FROM orders0 WHERE " + list(8 * scale, " OR ", i -> "id = " + i);
      case "joins" ->
          "SELECT o.status FROM orders0 o "
              + list(3 * scale, " ", i -> "JOIN orders%d t%<d ON t%<d.id = o.id".formatted(i));
      case "ctes" ->
          "WITH "
              + list(3 * scale, ", ", i -> "c%d AS (SELECT * FROM orders%<d)".formatted(i))
              + " SELECT * FROM c0";
      case "rows" ->
          "INSERT INTO orders0 (id, status) VALUES "
              + list(5 * scale, ", ", i -> "(" + i + ", 'new')");
      default -> list(2 * scale, "; ", i -> "UPDATE orders0 SET status = 'paid' WHERE id = " + i);
    };
  }

  private static String list(int count, String separator, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(separator));
  }

  private static Action action(String sql) {
    Value text = Value.newBuilder().setStringValue(sql).build();
    return Action.newBuilder()
        .setTool("sql.execute")
        .setArgs(Struct.newBuilder().putFields("sql", text))
        .build();
  }
}
