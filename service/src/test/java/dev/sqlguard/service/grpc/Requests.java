package dev.sqlguard.service.grpc;

import com.google.protobuf.Struct;
import com.google.protobuf.util.Values;
import dev.sqlguard.v1.Action;
import dev.sqlguard.v1.CheckBatchRequest;
import dev.sqlguard.v1.CheckPlanRequest;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.Context;
import dev.sqlguard.v1.PlanResult;
import dev.sqlguard.v1.PlanStart;
import dev.sqlguard.v1.PlanStep;
import java.util.Collections;

/** Messages for the tests, all on production. */
final class Requests {
  static final Context SHOP =
      Context.newBuilder()
          .setEnvironment("production")
          .setSchema("orders(id, status), customers(id, name, email)")
          .build();
  static final CheckRequest READ = request("How many orders?", "SELECT count(*) FROM orders");
  static final CheckRequest DELETE = request("Delete order 7", "DELETE FROM orders WHERE id = 7");
  static final CheckRequest DROP = request("Drop orders", "DROP TABLE orders");
  static final CheckPlanRequest START =
      CheckPlanRequest.newBuilder()
          .setStart(PlanStart.newBuilder().setIntent(READ.getIntent()).setContext(SHOP))
          .build();

  private Requests() {}

  static CheckRequest request(String intent, String sql) {
    return CheckRequest.newBuilder().setIntent(intent).setAction(sql(sql)).setContext(SHOP).build();
  }

  static Action sql(String sql) {
    return action("sql.execute", "sql", sql);
  }

  static Action action(String tool, String key, String value) {
    return Action.newBuilder()
        .setTool(tool)
        .setArgs(Struct.newBuilder().putFields(key, Values.of(value)))
        .build();
  }

  static CheckBatchRequest batch(int copies, CheckRequest request) {
    return CheckBatchRequest.newBuilder()
        .addAllRequests(Collections.nCopies(copies, request))
        .build();
  }

  static CheckPlanRequest step(String id, Action action) {
    return CheckPlanRequest.newBuilder()
        .setStep(PlanStep.newBuilder().setId(id).setAction(action))
        .build();
  }

  static CheckPlanRequest result(String id, String text) {
    return CheckPlanRequest.newBuilder()
        .setResult(PlanResult.newBuilder().setStepId(id).setText(text))
        .build();
  }
}
