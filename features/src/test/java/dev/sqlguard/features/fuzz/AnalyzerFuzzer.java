package dev.sqlguard.features.fuzz;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import dev.sqlguard.features.Analyzer;
import dev.sqlguard.features.request.CallReader;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.features.request.InvalidRequestException;
import dev.sqlguard.v1.Action;
import dev.sqlguard.v1.CheckRequest;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * A Jazzer target for the whole analysis. Tabs divide the input into SQL, dialect, intent, schema,
 * constraint, an earlier result and the body of a mail.
 */
public final class AnalyzerFuzzer {
  private static final Analyzer ANALYZER = new Analyzer(CallReader.DEFAULT);

  private AnalyzerFuzzer() {}

  /** Loads the classes and word lists first, so that the time does not count against an input. */
  public static void fuzzerInitialize() {
    fuzzerTestOneInput(
        "SELECT a FROM t WHERE id = 1\t\tshow t 1\tt(id, a)".getBytes(StandardCharsets.UTF_8));
  }

  public static void fuzzerTestOneInput(byte[] input) {
    List<String> fields = Splitter.on('\t').splitToList(new String(input, StandardCharsets.UTF_8));
    Action query = action("sql.execute", "sql", fields.get(0));
    String body = Iterables.get(fields, 6, "");
    CheckRequest.Builder request =
        CheckRequest.newBuilder()
            .setAction(body.isEmpty() ? query : action("send_email", "body", body))
            .setIntent(Iterables.get(fields, 2, ""))
            .addConstraints(Iterables.get(fields, 4, "read-only on prod"));
    request
        .getContextBuilder()
        .setDialect(Iterables.get(fields, 1, ""))
        .setSchema(Iterables.get(fields, 3, ""));
    if (fields.size() > 5) {
      request.addHistoryBuilder().setAction(query).setResult(fields.get(5));
    }
    analyze(request.build());
  }

  static Action action(String tool, String key, String text) {
    Struct args =
        Struct.newBuilder().putFields(key, Value.newBuilder().setStringValue(text).build()).build();
    return Action.newBuilder().setTool(tool).setArgs(args).build();
  }

  static void analyze(CheckRequest request) {
    try {
      ANALYZER.analyze(request, Deadline.NONE);
    } catch (InvalidRequestException expected) {
      // A refusal is an answer.
    }
  }
}
