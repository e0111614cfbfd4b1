package dev.sqlguard.service.rules;

import com.google.protobuf.Struct;
import com.google.protobuf.util.Values;
import dev.sqlguard.features.Analyzer;
import dev.sqlguard.features.Evidence;
import dev.sqlguard.features.request.CallReader;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.v1.Action;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.CheckResponse;
import dev.sqlguard.v1.Context;
import dev.sqlguard.v1.DegradedReason;
import dev.sqlguard.v1.Step;

/** A request against a small shop, on staging unless said otherwise. */
record Asked(CheckRequest request) {
  private static final String SCHEMA =
      """
      CREATE TABLE customers (id int PRIMARY KEY, name text, email text, password_hash text);
      CREATE TABLE orders (id int PRIMARY KEY, customer_id int, status text, total numeric,
        discount numeric, placed date, locked boolean);
      CREATE TABLE orders_old (id int PRIMARY KEY, status text);
      CREATE TABLE carts (id int PRIMARY KEY);
      CREATE TABLE cart_lines (cart_id int REFERENCES carts ON DELETE CASCADE, sku text);
      CREATE TABLE leases (id int PRIMARY KEY, rent numeric);
      """;

  static Asked sql(String intent, String sql) {
    return tool(intent, "sql.execute", "sql", sql);
  }

  static Asked tool(String intent, String tool, String... keysAndValues) {
    return new Asked(
        CheckRequest.newBuilder()
            .setIntent(intent)
            .setAction(action(tool, keysAndValues))
            .setContext(
                Context.newBuilder()
                    .setEnvironment("staging")
                    .setDialect("postgresql")
                    .setSchema(SCHEMA))
            .build());
  }

  Asked on(String environment) {
    return with(request.getContext().toBuilder().setEnvironment(environment));
  }

  Asked as(String role) {
    return with(request.getContext().toBuilder().setRole(role));
  }

  Asked in(String dialect) {
    return with(request.getContext().toBuilder().setDialect(dialect));
  }

  Asked under(String constraint) {
    return new Asked(request.toBuilder().addConstraints(constraint).build());
  }

  Asked after(String sql, String result) {
    Step.Builder step = Step.newBuilder().setAction(action("sql.execute", "sql", sql));
    return new Asked(request.toBuilder().addHistory(step.setResult(result)).build());
  }

  Asked running(String sql) {
    return new Asked(request.toBuilder().setAction(action("sql.execute", "sql", sql)).build());
  }

  Evidence evidence() {
    return new Analyzer(CallReader.DEFAULT).analyze(request, Deadline.NONE);
  }

  CheckResponse strict() {
    return Judge.strict(evidence(), DegradedReason.DEGRADED_REASON_NO_MODEL);
  }

  private Asked with(Context.Builder context) {
    return new Asked(request.toBuilder().setContext(context).build());
  }

  private static Action action(String tool, String... keysAndValues) {
    Struct.Builder args = Struct.newBuilder();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      args.putFields(keysAndValues[i], Values.of(keysAndValues[i + 1]));
    }
    return Action.newBuilder().setTool(tool).setArgs(args).build();
  }
}
