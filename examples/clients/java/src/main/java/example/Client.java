package example;

import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;

import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import dev.sqlguard.v1.Action;
import dev.sqlguard.v1.CheckBatchRequest;
import dev.sqlguard.v1.CheckPlanRequest;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.CheckResponse;
import dev.sqlguard.v1.Context;
import dev.sqlguard.v1.Finding;
import dev.sqlguard.v1.GuardGrpc;
import dev.sqlguard.v1.PlanResult;
import dev.sqlguard.v1.PlanStart;
import dev.sqlguard.v1.PlanStep;
import dev.sqlguard.v1.PlanSummary;
import dev.sqlguard.v1.Verdict;
import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.StatusException;
import io.grpc.TlsChannelCredentials;
import io.grpc.stub.MetadataUtils;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Scanner;
import java.util.function.UnaryOperator;

/** Guards an agent's SQL tool. Usage: Client [HOST:PORT] */
public final class Client {
  private record Task(String intent, String sql) {}

  private static final Context CONTEXT =
      Context.newBuilder()
          .setEnvironment("production")
          .setSchema("orders(id, status, total)")
          .build();
  private static final Task READ =
      new Task("How many orders are there?", "SELECT count(*) FROM orders");
  private static final Task WRITE =
      new Task(
          "Set the status of order 8812 to shipped",
          "UPDATE orders SET status = 'shipped' WHERE id = 8812");
  private static final Task DROP = new Task(READ.intent(), "DROP TABLE orders");

  private final Scanner terminal = new Scanner(System.in, StandardCharsets.UTF_8);
  private final GuardGrpc.GuardBlockingV2Stub guard;

  private Client(ManagedChannel channel) {
    Metadata headers = new Metadata();
    String token = System.getenv().getOrDefault("SQLGUARD_TOKEN", "").strip();
    if (!token.isEmpty()) {
      headers.put(
          Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + token);
    }
    guard =
        GuardGrpc.newBlockingV2Stub(channel)
            .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers));
  }

  public static void main(String[] args) throws InterruptedException, IOException {
    String target = args.length > 0 ? args[0] : "127.0.0.1:50051";
    String authority = System.getenv().getOrDefault("SQLGUARD_TLS_CA", "");
    ChannelCredentials transport =
        authority.isEmpty()
            ? InsecureChannelCredentials.create()
            : TlsChannelCredentials.newBuilder().trustManager(new File(authority)).build();
    ManagedChannel channel = Grpc.newChannelBuilder(target, transport).build();
    Client client = new Client(channel);
    UnaryOperator<String> runSql = sql -> "ran: " + sql; // Stands in for the real tool.
    for (Task task : List.of(READ, WRITE, DROP)) {
      System.out.println(client.guarded(task, runSql));
    }
    System.out.println("batch: " + client.batch());
    System.out.println("plan: " + client.plan());
    channel.shutdownNow();
  }

  private String guarded(Task task, UnaryOperator<String> tool) {
    Verdict verdict = Verdict.VERDICT_ASK;
    String why;
    try {
      CheckResponse response = guard.withDeadlineAfter(10, SECONDS).check(request(task));
      verdict = response.getVerdict();
      why = response.getFindingsList().stream().map(Finding::getMessage).collect(joining(" "));
      if (observed(response)) {
        System.err.printf("observe-only, so %s is not enforced. %s%n", name(verdict), why);
        return tool.apply(task.sql());
      }
    } catch (StatusException e) {
      why = "The check failed: " + e.getStatus().getCode() + ".";
    }
    return switch (verdict) {
      case VERDICT_ALLOW -> tool.apply(task.sql());
      case VERDICT_BLOCK -> "blocked: " + why;
      default -> approved(task.sql(), why) ? tool.apply(task.sql()) : "not approved: " + why;
    };
  }

  private boolean approved(String sql, String why) {
    System.err.printf("%s%nRun \"%s\"? [y/N] ", why, sql);
    return terminal.hasNextLine() && terminal.nextLine().strip().equals("y");
  }

  private String batch() {
    CheckRequest bad = CheckRequest.newBuilder().setId("no-action").build();
    var batch =
        CheckBatchRequest.newBuilder().addAllRequests(List.of(request(READ), bad, request(DROP)));
    try {
      return guard
          .withDeadlineAfter(30, SECONDS)
          .checkBatch(batch.build())
          .getResultsList()
          .stream()
          .map(result -> result.hasResponse() ? shown(result.getResponse()) : "error")
          .collect(joining(" "));
    } catch (StatusException e) {
      return "ask";
    }
  }

  private String plan() throws InterruptedException {
    var stream = guard.withDeadlineAfter(60, SECONDS).checkPlan();
    try {
      var start = PlanStart.newBuilder().setIntent(READ.intent()).setContext(CONTEXT);
      stream.write(CheckPlanRequest.newBuilder().setStart(start).build());
      int steps = 0;
      for (Task task : List.of(READ, DROP)) {
        var step = PlanStep.newBuilder().setId("" + ++steps).setAction(action(task.sql()));
        stream.write(CheckPlanRequest.newBuilder().setStep(step).build());
        CheckResponse answer = stream.read().getStep();
        System.out.println("step " + step.getId() + ": " + shown(answer));
        if (answer.getVerdict() == Verdict.VERDICT_ALLOW || observed(answer)) {
          var result = PlanResult.newBuilder().setStepId(step.getId()).setText("42");
          stream.write(CheckPlanRequest.newBuilder().setResult(result).build());
        }
      }
      stream.halfClose();
      PlanSummary summary = stream.read().getSummary();
      return shown(summary.getVerdict(), summary.hasEnforced() && !summary.getEnforced());
    } catch (StatusException e) {
      return "ask";
    }
  }

  /** A missing value means enforced, though its getter says false. */
  private static boolean observed(CheckResponse response) {
    return response.hasEnforced() && !response.getEnforced();
  }

  private static String shown(CheckResponse response) {
    return shown(response.getVerdict(), observed(response));
  }

  private static String shown(Verdict verdict, boolean observed) {
    return name(verdict) + (observed ? " (observed)" : "");
  }

  /** An unset or unknown verdict is never allow. */
  private static String name(Verdict verdict) {
    return switch (verdict) {
      case VERDICT_ALLOW -> "allow";
      case VERDICT_BLOCK -> "block";
      default -> "ask";
    };
  }

  private static CheckRequest request(Task task) {
    return CheckRequest.newBuilder()
        .setAction(action(task.sql()))
        .setIntent(task.intent())
        .setContext(CONTEXT)
        .build();
  }

  private static Action action(String sql) {
    Value text = Value.newBuilder().setStringValue(sql).build();
    return Action.newBuilder()
        .setTool("sql.execute")
        .setArgs(Struct.newBuilder().putFields("sql", text))
        .build();
  }
}
