package dev.sqlguard.dbtool.tool;

import com.google.protobuf.Struct;
import com.google.protobuf.util.Values;
import dev.sqlguard.dbtool.db.Engine;
import dev.sqlguard.dbtool.run.Login;
import dev.sqlguard.dbtool.run.Sql;
import dev.sqlguard.features.Analyzer;
import dev.sqlguard.features.Situation;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.request.CallReader;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.features.request.InvalidRequestException;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.features.sql.Statement;
import dev.sqlguard.service.cli.Terminal;
import dev.sqlguard.service.config.Policy;
import dev.sqlguard.v1.Action;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.CheckResponse;
import dev.sqlguard.v1.CheckResult;
import dev.sqlguard.v1.Context;
import dev.sqlguard.v1.Step;
import dev.sqlguard.v1.Trigger;
import dev.sqlguard.v1.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gets the guard's verdict on a call, and this process's own analysis of its statement. */
final class Gate {
  private static final Logger LOG = LoggerFactory.getLogger(Gate.class);
  private static final Duration ANALYSIS_LIMIT = Duration.ofSeconds(20);
  private static final Set<Verdict> VERDICTS =
      Set.of(Verdict.VERDICT_ALLOW, Verdict.VERDICT_ASK, Verdict.VERDICT_BLOCK);

  private final Analyzer analyzer = new Analyzer(CallReader.DEFAULT);
  private final Function<CheckRequest, CheckResult> guard;
  private final Policy policy;
  private final Brief brief;
  private final Engine engine;
  private final Login login;
  private final int maxRows;

  Gate(
      Function<CheckRequest, CheckResult> guard,
      Policy policy,
      Brief brief,
      Engine engine,
      Login login,
      int maxRows) {
    this.guard = guard;
    this.policy = policy;
    this.brief = brief;
    this.engine = engine;
    this.login = login;
    this.maxRows = maxRows;
  }

  /** Unless the operator says, a database called "test" is production like any other. */
  private String environment() {
    return brief.environment().isBlank() && !login.database().isEmpty()
        ? "production"
        : brief.environment();
  }

  static String sql(Action action) {
    return action.getArgs().getFieldsOrThrow("sql").getStringValue();
  }

  /** A request without history. */
  CheckRequest request(String tool, String query, String intent, String schema) {
    Struct.Builder args = Struct.newBuilder().putFields("sql", Values.of(query));
    if (!login.database().isEmpty()) {
      args.putFields("database", Values.of(login.database()));
    }
    return CheckRequest.newBuilder()
        .setAction(Action.newBuilder().setTool(tool).setArgs(args))
        .setIntent(brief.intent(intent))
        .addAllConstraints(brief.constraints())
        .setContext(
            Context.newBuilder()
                .setEnvironment(environment())
                .setRole(login.role())
                .setDialect(engine.dialect())
                .setSchema(schema)
                .setMaxRows(maxRows))
        .build();
  }

  /** The request's statements. No verdict or remote guard has a say in this. */
  List<Sql> analyse(CheckRequest request) throws Refusal {
    String query = sql(request.getAction());
    Deadline deadline = deadline();
    try {
      List<Statement> statements = analyzer.situation(request, deadline).act().statements();
      Dialect dialect = Dialect.named(engine.dialect());
      if (statements.size() == 1 && onlyUnknown(statements.get(0))) {
        // The operator may vouch for a function; but not by having the text read as another
        // engine's.
        Situation vouched = policy.situation(request, deadline);
        if (vouched.dialect() == dialect && vouched.act().statements().size() == 1) {
          statements = vouched.act().statements();
        }
      }
      return statements.stream().map(statement -> Sql.of(query, dialect, statement)).toList();
    } catch (InvalidRequestException e) {
      throw new Refusal("Not run: " + e.getMessage(), "Send a shorter or simpler call.");
    } catch (Deadline.Expired e) {
      throw tooSlow();
    }
  }

  /** Refuses if the policy made the guard judge some other database than this one as it is now. */
  void requireTrueToDatabase(CheckRequest request, List<Step> history) throws Refusal {
    if (policy.equals(Policy.NONE)) {
      return;
    }
    Deadline deadline = deadline();
    String live = request.getContext().getSchema();
    try {
      Situation judged = policy.situation(request, deadline);
      if (judged.dialect() != Dialect.named(engine.dialect())) {
        throw new Refusal(
            "Not run: the policy gives this " + login.product() + " database another dialect.",
            "Tell the user that the policy's entry is for another database.");
      }
      Set<String> unseen = Drift.unseen(judged, live, deadline);
      if (!unseen.isEmpty()) {
        // The guard also knows what earlier statements made.
        judged = policy.situation(request.toBuilder().addAllHistory(history).build(), deadline);
        unseen = Drift.unseen(judged, live, deadline);
      }
      if (!unseen.isEmpty()) {
        throw new Refusal(
            "Not run: the policy's schema is out of date, so the guard did not see that it "
                + String.join(", ", unseen)
                + ".",
            "Tell the user to renew the policy's schema with sqlguard catalog, or to remove it.");
      }
    } catch (Deadline.Expired e) {
      throw tooSlow();
    }
  }

  private static Deadline deadline() {
    long end = System.nanoTime() + ANALYSIS_LIMIT.toNanos();
    return () -> System.nanoTime() - end > 0;
  }

  private static Refusal tooSlow() {
    return new Refusal("Not run: it took too long to analyse.", "Send a simpler statement.");
  }

  private static boolean onlyUnknown(Statement statement) {
    return statement.writes()
        && statement.effects().stream().allMatch(effect -> effect.operation() == Operation.UNKNOWN);
  }

  /** The verdict. A guard that gives none refuses. */
  CheckResponse check(CheckRequest request, List<Step> history) throws Refusal {
    CheckResult result =
        guard.apply(
            request.toBuilder()
                .addAllHistory(history)
                .setTrigger(
                    history.isEmpty() ? Trigger.TRIGGER_USER_REQUEST : Trigger.TRIGGER_TOOL_RESULT)
                .build());
    if (!VERDICTS.contains(result.getResponse().getVerdict())) {
      String why = result.getError().getMessage();
      LOG.warn("the guard gave no verdict: {}", Terminal.escape(why));
      throw new Refusal(
          "Not run: the guard gave no verdict: " + why,
          "Nothing runs unchecked. Try again later, or tell the user.");
    }
    return result.getResponse();
  }
}
