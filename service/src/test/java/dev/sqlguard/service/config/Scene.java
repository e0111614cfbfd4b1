package dev.sqlguard.service.config;

import com.google.protobuf.Struct;
import com.google.protobuf.util.Values;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.v1.Action;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.CheckResponse;
import dev.sqlguard.v1.Context;
import dev.sqlguard.v1.DegradedReason;
import dev.sqlguard.v1.Finding;
import dev.sqlguard.v1.Step;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;

/** A request, to be answered by strict rules under a policy. */
record Scene(CheckRequest request) {
  static final Path HOME = Path.of(System.getProperty("sqlguard.home", ".."));
  static final Path FIXTURE =
      HOME.resolve("service/src/test/resources/dev/sqlguard/service/config/format-1.yaml");

  static Scene sql(String database, String intent, String sql) {
    return tool(intent, "sql.execute", "database", database, "sql", sql);
  }

  static Scene tool(String intent, String tool, String... keysAndValues) {
    return new Scene(
        CheckRequest.newBuilder().setIntent(intent).setAction(action(tool, keysAndValues)).build());
  }

  Scene with(UnaryOperator<Context.Builder> change) {
    return new Scene(
        request.toBuilder().setContext(change.apply(request.getContext().toBuilder())).build());
  }

  Scene as(String role) {
    return with(context -> context.setRole(role));
  }

  Scene after(String database, String sql, String result) {
    Action action = action("sql.execute", "database", database, "sql", sql);
    return new Scene(
        request.toBuilder()
            .addHistory(Step.newBuilder().setAction(action).setResult(result))
            .build());
  }

  CheckResponse under(Policy policy) {
    return policy.strict(
        policy.analyze(request, Deadline.NONE), DegradedReason.DEGRADED_REASON_NO_MODEL);
  }

  List<String> codes(Policy policy) {
    return under(policy).getFindingsList().stream().map(Finding::getCode).toList();
  }

  private static Action action(String tool, String... keysAndValues) {
    Struct.Builder args = Struct.newBuilder();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      if (!keysAndValues[i + 1].isEmpty()) {
        args.putFields(keysAndValues[i], Values.of(keysAndValues[i + 1]));
      }
    }
    return Action.newBuilder().setTool(tool).setArgs(args).build();
  }
}
