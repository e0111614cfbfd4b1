package dev.sqlguard.features.grounding;

import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import dev.sqlguard.features.Analyzer;
import dev.sqlguard.features.Situation;
import dev.sqlguard.features.flow.Flows;
import dev.sqlguard.features.request.CallReader;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.v1.Action;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.Step;

/** Builds a request and grounds its action. */
final class Scene {
  private static final String SCHEMA =
      "orders(id, customer_id, status, total, created_at, country), customers(id, name, email),"
          + " tickets(id, order_id, body), audit_log(id, entry), tbl_prod_qty(id, qty)";

  private final CheckRequest.Builder request = CheckRequest.newBuilder();

  Scene(String intent) {
    request.setIntent(intent).getContextBuilder().setDialect("postgresql").setSchema(SCHEMA);
  }

  Scene constraint(String constraint) {
    request.addConstraints(constraint);
    return this;
  }

  Scene after(String sql, String result) {
    request.addHistory(Step.newBuilder().setAction(action("sql", "sql", sql)).setResult(result));
    return this;
  }

  Grounding sql(String sql) {
    return call("sql", "sql", sql);
  }

  Grounding call(String tool, String key, String value) {
    request.setAction(action(tool, key, value));
    Situation situation =
        new Analyzer(CallReader.DEFAULT).situation(request.build(), Deadline.NONE);
    return Grounder.ground(situation, Flows.of(situation));
  }

  static Origin origin(Grounding grounding, String text) {
    return grounding.traces().stream()
        .filter(trace -> trace.text().equals(text))
        .findFirst()
        .orElseThrow(() -> new AssertionError(text + " is not in " + grounding.traces()))
        .origin();
  }

  private static Action action(String tool, String key, String value) {
    Value text = Value.newBuilder().setStringValue(value).build();
    return Action.newBuilder()
        .setTool(tool)
        .setArgs(Struct.newBuilder().putFields(key, text))
        .build();
  }
}
