package dev.sqlguard.service.guard;

import dev.sqlguard.features.Evidence;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.inference.Pass;
import dev.sqlguard.inference.Scorer.Priority;
import dev.sqlguard.service.config.Policy;
import dev.sqlguard.service.guard.Decision.Period;
import dev.sqlguard.service.rules.Judge;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.CheckResponse;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** One request on its way through the stages. */
final class Check {
  /** What all the checks of a guard share. */
  record Stages(
      BiFunction<CheckRequest, Deadline, Evidence> analysis,
      Optional<ModelGate> model,
      Workers judges,
      Policy policy,
      boolean enforced,
      Audit audit) {

    Stages unaudited() {
      return new Stages(analysis, model, judges, policy, enforced, Audit.NONE);
    }
  }

  final CompletableFuture<Evidence> evidence = new CompletableFuture<>();

  private final Stages stages;
  private final Caller caller;
  private final CheckRequest request;
  private final Priority priority;
  private final Cutoff modelBy;
  private final CompletableFuture<CheckResponse> response = new CompletableFuture<>();
  private final long receivedAt = System.nanoTime();
  private volatile @Nullable Long analysisBegan;
  private volatile Optional<Period> analysis = Optional.empty();
  private volatile Optional<Period> consultation = Optional.empty();

  Check(Stages stages, Caller caller, CheckRequest request, Priority priority, Cutoff modelBy) {
    this.stages = stages;
    this.caller = caller;
    this.request = request;
    this.priority = priority;
    this.modelBy = modelBy;
  }

  /** Has {@code pool} run {@code work}, which calls {@link #analyse}. */
  CompletableFuture<CheckResponse> start(Workers pool, Runnable work) {
    Completions.cancelWith(response, evidence);
    Completions.when(evidence, this::consult, this::unanalysed);
    execute(pool, work);
    return response;
  }

  CompletableFuture<CheckResponse> refuse() {
    fail(new OverloadedException("too many checks are waiting; try again later"));
    return response;
  }

  void analyse() {
    if (evidence.isDone()) {
      return;
    }
    analysisBegan = System.nanoTime();
    try {
      evidence.complete(stages.analysis().apply(request, evidence::isDone));
    } catch (RuntimeException | Error e) {
      evidence.completeExceptionally(e);
    }
  }

  private void unanalysed(Throwable failure) {
    if (failure instanceof TimeoutException || failure instanceof Deadline.Expired) {
      analysis = Optional.ofNullable(analysisBegan).map(Period::since);
      // This is the timer's thread, and the digest of a large action takes a while.
      execute(
          stages.judges(), () -> answer(Judge.unanalysed(request), Optional.empty(), List.of()));
    } else {
      fail(failure);
    }
  }

  private void consult(Evidence facts) {
    analysis = Optional.ofNullable(analysisBegan).map(Period::since);
    if (stages.model().isEmpty()) {
      attempt(() -> judge(facts, Opinion.NO_MODEL));
      return;
    }
    long askedAt = System.nanoTime();
    CompletableFuture<Opinion> opinion = new CompletableFuture<>();
    Completions.cancelWith(response, opinion);
    // The opinion comes on the model's thread or the timer's, and neither may be held up.
    Completions.when(
        opinion,
        given -> {
          consultation = Optional.of(Period.since(askedAt));
          execute(stages.judges(), () -> judge(facts, given));
        },
        this::fail);
    stages.model().get().ask(facts, priority, modelBy, opinion);
  }

  private void judge(Evidence facts, Opinion opinion) {
    answer(
        opinion.judge(facts, stages.policy()),
        Optional.of(facts),
        opinion instanceof Opinion.Given given ? given.prediction().passes() : List.of());
  }

  /** Every answer leaves through here, so none lacks its receipt or its record. */
  private void answer(CheckResponse judged, Optional<Evidence> facts, List<Pass> passes) {
    if (response.isDone()) {
      return;
    }
    CheckResponse stamped =
        judged.toBuilder()
            .setDecisionId(UUID.randomUUID().toString())
            .setPolicyVersion(stages.policy().version())
            .setActionDigest(ActionDigest.of(request.getAction()))
            .setEnforced(stages.enforced())
            .build();
    Decision decision =
        new Decision(caller, request, stamped, facts, receivedAt, analysis, consultation, passes);
    Completions.when(
        stages.audit().record(decision),
        kept -> {
          try {
            caller.observer().answered(decision);
          } finally {
            response.complete(stamped);
          }
        },
        this::fail);
  }

  private void fail(Throwable failure) {
    try {
      if (!response.isDone()) {
        caller.observer().failed(failure);
      }
    } finally {
      response.completeExceptionally(failure);
    }
  }

  private void execute(Workers pool, Runnable work) {
    try {
      pool.execute(() -> attempt(work));
    } catch (RejectedExecutionException e) {
      var unused = refuse();
    }
  }

  private void attempt(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException | Error e) {
      fail(e);
    }
  }
}
