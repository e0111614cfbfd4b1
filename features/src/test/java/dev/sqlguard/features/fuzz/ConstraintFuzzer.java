package dev.sqlguard.features.fuzz;

import dev.sqlguard.v1.CheckRequest;
import java.nio.charset.StandardCharsets;

/**
 * A Jazzer target for the constraint compiler: the input is the rule that an action is judged by.
 */
public final class ConstraintFuzzer {
  private static final String SQL =
      "UPDATE orders SET status = 'x' WHERE id = 1; SELECT email FROM customers";

  private ConstraintFuzzer() {}

  /** Loads the classes and word lists first, so that the time does not count against an input. */
  public static void fuzzerInitialize() {
    fuzzerTestOneInput("read-only on prod".getBytes(StandardCharsets.UTF_8));
  }

  public static void fuzzerTestOneInput(byte[] input) {
    CheckRequest.Builder request =
        CheckRequest.newBuilder()
            .setAction(AnalyzerFuzzer.action("sql.execute", "sql", SQL))
            .addConstraints(new String(input, StandardCharsets.UTF_8));
    request.getContextBuilder().setSchema("orders(id, status), customers(id, name, email)");
    AnalyzerFuzzer.analyze(request.build());
  }
}
