package dev.sqlguard.service.guard;

import com.google.common.base.Suppliers;
import com.google.common.collect.Comparators;
import dev.sqlguard.features.Evidence;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.features.request.InvalidRequestException;
import dev.sqlguard.inference.Scorer;
import dev.sqlguard.inference.Scorer.Priority;
import dev.sqlguard.service.config.Policy;
import dev.sqlguard.service.rules.Judge;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.CheckResponse;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The pipeline: analysis, the model, then the rules. Safe to share between threads.
 *
 * <p>No method but {@link #warmUp} blocks. A future fails with {@link InvalidRequestException} for
 * a bad request and {@link OverloadedException} when there is no room to queue it; any other
 * failure is a bug. Trouble with the model is no failure: strict rules answer, and say why.
 * Cancelling a future withdraws its work.
 */
public final class Guard implements AutoCloseable {
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  /** How many bulk checks one caller should keep in flight to fill batches on every core. */
  public static final int BULK_WINDOW = Math.max(64, 16 * CORES);

  private static final int MOST_QUEUED_SINGLES = 1024;

  /** A late analysis blocks, and a cold JVM on a busy machine can spend a whole stall on one. */
  private static final int BULK_ANALYSIS_STALLS = 4;

  private final BiFunction<CheckRequest, Deadline, Evidence> analysis;
  private final Settings settings;
  private final Policy policy;
  private final Optional<ModelGate> model;
  private final Timer timer = new Timer("guard-timer");
  // More threads than cores, so that a few huge requests do not hold up the small ones.
  private final Workers singles = new Workers("analysis", 4 * CORES, MOST_QUEUED_SINGLES);
  // These two queues are bounded by their callers' windows and by the queue above.
  private final Workers bulk = new Workers("bulk-analysis", CORES, Integer.MAX_VALUE);
  private final Workers judges = new Workers("judge", 2 * CORES, Integer.MAX_VALUE);

  /** Takes over {@code scorer}, and closes it in the end. Without one, strict rules answer. */
  public Guard(Optional<Scorer> scorer, Settings settings) {
    this(scorer, settings, Policy.NONE);
  }

  /** As above, under the operator's policy. */
  public Guard(Optional<Scorer> scorer, Settings settings, Policy policy) {
    this(policy::analyze, scorer, settings, policy);
  }

  public Guard(
      BiFunction<CheckRequest, Deadline, Evidence> analysis,
      Optional<Scorer> scorer,
      Settings settings) {
    this(analysis, scorer, settings, Policy.NONE);
  }

  private Guard(
      BiFunction<CheckRequest, Deadline, Evidence> analysis,
      Optional<Scorer> scorer,
      Settings settings,
      Policy policy) {
    this.analysis = analysis;
    this.policy = policy;
    this.settings = settings;
    Supplier<Evidence> sample =
        Suppliers.memoize(() -> analysis.apply(Samples.PROBE, Deadline.NONE));
    model = scorer.map(present -> new ModelGate(present, settings, timer, CORES, sample));
  }

  /** Checks one action within the budget, and by {@code answerBy} if that is sooner. */
  public CompletableFuture<CheckResponse> check(CheckRequest request, Cutoff answerBy) {
    Check check =
        new Check(request, Priority.SINGLE, answerBy.orSooner(Cutoff.after(settings.budget())));
    Cutoff analysedBy =
        answerBy.orSooner(Cutoff.after(Comparators.max(settings.budget(), settings.grace())));
    // A refusal can be retried elsewhere; running out of time in the queue would be a block.
    if (singles
        .longestWait()
        .filter(wait -> wait.multipliedBy(2).compareTo(analysedBy.left()) > 0)
        .isPresent()) {
      return CompletableFuture.failedFuture(overloaded());
    }
    timer.limit(check.evidence, analysedBy);
    return check.start(singles, check::analyse);
  }

  /**
   * Checks one item of a file or batch. It waits its turn, however long, unless that would pass
   * {@code modelBy}. Callers keep about {@link #BULK_WINDOW} in flight.
   */
  public CompletableFuture<CheckResponse> checkInBulk(
      CheckRequest request, Cutoff modelBy, Cutoff answerBy) {
    Check check = new Check(request, Priority.BULK, modelBy);
    timer.limit(check.evidence, answerBy);
    return check.start(
        bulk,
        () -> {
          timer.limit(
              check.evidence, Cutoff.after(settings.stall().multipliedBy(BULK_ANALYSIS_STALLS)));
          check.analyse();
        });
  }

  /** Runs requests of our own through every stage, so that the first caller's is not slow. */
  public void warmUp() {
    for (int round = 0; round < 3; round++) {
      CompletableFuture.allOf(
              Samples.WARM_UP.stream()
                  .map(request -> checkInBulk(request, Cutoff.never(), Cutoff.never()))
                  .toArray(CompletableFuture<?>[]::new))
          .join();
    }
  }

  /** Tells {@code listener} whether the model is in use: now, and at every change. */
  public void watchModel(Consumer<Boolean> listener) {
    model.ifPresentOrElse(gate -> gate.watch(listener), () -> listener.accept(false));
  }

  @Override
  public void close() {
    singles.shutdown();
    bulk.shutdown();
    model.ifPresent(ModelGate::close);
    judges.shutdown();
    timer.close();
  }

  private static OverloadedException overloaded() {
    return new OverloadedException("too many checks are waiting; try again later");
  }

  /** One request on its way through the stages. */
  private final class Check {
    final CheckRequest request;
    final Priority priority;
    final Cutoff modelBy;
    final CompletableFuture<Evidence> evidence = new CompletableFuture<>();
    final CompletableFuture<CheckResponse> response = new CompletableFuture<>();

    Check(CheckRequest request, Priority priority, Cutoff modelBy) {
      this.request = request;
      this.priority = priority;
      this.modelBy = modelBy;
    }

    CompletableFuture<CheckResponse> start(Workers pool, Runnable work) {
      Completions.cancelWith(response, evidence);
      Completions.when(evidence, this::consult, this::unanalysed);
      execute(pool, work);
      return response;
    }

    void analyse() {
      if (evidence.isDone()) {
        return;
      }
      try {
        evidence.complete(analysis.apply(request, evidence::isDone));
      } catch (RuntimeException | Error e) {
        evidence.completeExceptionally(e);
      }
    }

    void unanalysed(Throwable failure) {
      if (failure instanceof TimeoutException || failure instanceof Deadline.Expired) {
        response.complete(Judge.unanalysed(request));
      } else {
        response.completeExceptionally(failure);
      }
    }

    void consult(Evidence facts) {
      if (model.isEmpty()) {
        judge(facts, Opinion.NO_MODEL);
        return;
      }
      CompletableFuture<Opinion> opinion = new CompletableFuture<>();
      Completions.cancelWith(response, opinion);
      // The opinion comes on the model's thread or the timer's, and neither may be held up.
      Completions.when(
          opinion,
          given -> execute(judges, () -> judge(facts, given)),
          response::completeExceptionally);
      model.get().ask(facts, priority, modelBy, opinion);
    }

    void judge(Evidence facts, Opinion opinion) {
      try {
        response.complete(opinion.judge(facts, policy));
      } catch (RuntimeException | Error e) {
        response.completeExceptionally(e);
      }
    }

    void execute(Workers pool, Runnable work) {
      try {
        pool.execute(work);
      } catch (RejectedExecutionException e) {
        response.completeExceptionally(overloaded());
      }
    }
  }
}
