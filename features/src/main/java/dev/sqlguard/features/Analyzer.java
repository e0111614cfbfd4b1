package dev.sqlguard.features;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.constraint.Constraints;
import dev.sqlguard.features.environment.Environment;
import dev.sqlguard.features.environment.Environments;
import dev.sqlguard.features.flow.Flow;
import dev.sqlguard.features.flow.Flows;
import dev.sqlguard.features.grounding.Grounder;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.request.Call;
import dev.sqlguard.features.request.CallReader;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.features.request.InvalidRequestException;
import dev.sqlguard.features.request.RequestValidator;
import dev.sqlguard.features.sql.SqlAnalyzer;
import dev.sqlguard.features.sql.Statement;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.Context;
import dev.sqlguard.v1.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** Turns a request into evidence. Safe to share between threads. */
public final class Analyzer {
  private final CallReader calls;

  public Analyzer(CallReader calls) {
    this.calls = calls;
  }

  /**
   * Analyses a request.
   *
   * @throws InvalidRequestException if it is malformed or past a limit
   * @throws Deadline.Expired if the deadline passes first
   */
  public Evidence analyze(CheckRequest request, Deadline deadline) {
    Situation situation = situation(request, deadline);
    Environment environment = Environments.of(situation);
    Flow flow = Flows.of(situation);
    deadline.check();
    return new Evidence(
        situation,
        environment,
        flow,
        Grounder.ground(situation, flow),
        Constraints.judge(situation, environment, flow));
  }

  /** The first half of {@link #analyze}: the request checked and its SQL read. */
  public Situation situation(CheckRequest request, Deadline deadline) {
    RequestValidator.validate(request);
    Context context = request.getContext();
    Dialect dialect = Dialect.named(context.getDialect());
    Catalog catalog = Catalog.of(context.getSchema(), context.getNotes());
    List<Situation.Past> history = new ArrayList<>();
    for (Step step : request.getHistoryList()) {
      String field = "history[" + history.size() + "].action";
      Call call = calls.readEarlier(step.getAction(), field);
      Act act = new Act(call, SqlAnalyzer.analyze(call, field, dialect, catalog, deadline));
      history.add(new Situation.Past(act, step.getResult()));
      for (Statement statement : act.statements()) {
        catalog = statement.shape().after(catalog);
      }
    }
    Call call = calls.read(request.getAction(), "action");
    return new Situation(
        request,
        dialect,
        catalog,
        context.getMaxRows() > 0 ? OptionalLong.of(context.getMaxRows()) : OptionalLong.empty(),
        new Act(call, SqlAnalyzer.analyze(call, dialect, catalog, deadline)),
        List.copyOf(history));
  }
}
