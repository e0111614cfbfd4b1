package dev.sqlguard.features;

import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.constraint.Constraints;
import dev.sqlguard.features.doubt.Unasked;
import dev.sqlguard.features.environment.Environment;
import dev.sqlguard.features.environment.Environments;
import dev.sqlguard.features.flow.Flow;
import dev.sqlguard.features.flow.Flows;
import dev.sqlguard.features.grounding.Grounder;
import dev.sqlguard.features.grounding.Grounding;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.request.Call;
import dev.sqlguard.features.request.CallReader;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.features.request.InvalidRequestException;
import dev.sqlguard.features.request.RequestValidator;
import dev.sqlguard.features.sql.SqlAnalyzer;
import dev.sqlguard.features.sql.Statement;
import dev.sqlguard.features.standing.Allowance;
import dev.sqlguard.features.standing.Catalogs;
import dev.sqlguard.features.standing.Containment;
import dev.sqlguard.features.standing.Exemption;
import dev.sqlguard.features.standing.Standing;
import dev.sqlguard.features.standing.Venue;
import dev.sqlguard.features.text.Prose;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.Context;
import dev.sqlguard.v1.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;

/** Turns a request into evidence. Safe to share between threads. */
public final class Analyzer {
  private final Standing standing;
  private final Catalogs catalogs;

  public Analyzer(CallReader calls) {
    this(Standing.of(calls));
  }

  /** Analyses under what the operator has settled, whose schemas are read now. */
  public Analyzer(Standing standing) {
    this.standing = standing;
    catalogs = new Catalogs(standing);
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
    Grounding grounding = Grounder.ground(situation, flow);
    Function<Optional<Exemption>, Evidence> under =
        exemption -> {
          Optional<Allowance> granted =
              exemption.filter(Exemption::applies).map(Exemption::allowance);
          Set<String> waived = granted.map(Allowance::waives).orElse(Set.of());
          return new Evidence(
              situation,
              granted.isPresent() ? environment.excused() : environment,
              flow,
              grounding,
              Constraints.judge(situation, environment, flow, waived),
              exemption);
        };
    Evidence evidence = under.apply(Containment.of(situation, flow, environment.production()));
    Optional<String> unasked = evidence.excused() ? Unasked.sign(evidence) : Optional.empty();
    return unasked
        .map(why -> under.apply(evidence.exemption().map(it -> it.withheld(why))))
        .orElse(evidence);
  }

  /** The first half of {@link #analyze}: the request checked and its SQL read. */
  public Situation situation(CheckRequest request, Deadline deadline) {
    RequestValidator.validate(request);
    List<Call> earlier = new ArrayList<>();
    for (Step step : request.getHistoryList()) {
      earlier.add(standing.calls().readEarlier(step.getAction(), field(earlier.size())));
    }
    Call call = standing.calls().read(request.getAction(), "action");
    Venue venue = Venue.of(standing, call, earlier, request.getContext());
    Situation first = read(request, call, earlier, venue, deadline);
    // Only the SQL tells which other databases it reaches, and their schemas bear on what it does.
    return first.venue().visits().isEmpty()
        ? first
        : read(request, call, earlier, first.venue(), deadline);
  }

  private Situation read(
      CheckRequest request, Call call, List<Call> earlier, Venue venue, Deadline deadline) {
    Context context = request.getContext();
    Dialect claimed = Dialect.named(context.getDialect());
    Catalogs.Known known = catalogs.of(venue, context);
    Catalog catalog = known.catalog();
    List<Situation.Past> history = new ArrayList<>();
    for (Call past : earlier) {
      int step = history.size();
      Act act =
          venue.act(
              past,
              SqlAnalyzer.analyze(
                  past, field(step), venue.dialect(past, claimed), catalog, deadline));
      history.add(new Situation.Past(act, request.getHistory(step).getResult()));
      for (Statement statement : act.statements()) {
        catalog = statement.after(catalog);
      }
    }
    Dialect dialect = venue.dialect(call, claimed);
    Act act = venue.act(call, SqlAnalyzer.analyze(call, dialect, catalog, deadline));
    return new Situation(
        venue.correct(request, known.text()),
        new Prose(request.getIntent()),
        venue.following(act, history, dialect),
        dialect,
        known.text(),
        catalog,
        context.getMaxRows() > 0 ? OptionalLong.of(context.getMaxRows()) : OptionalLong.empty(),
        act,
        List.copyOf(history));
  }

  private static String field(int step) {
    return "history[" + step + "].action";
  }
}
