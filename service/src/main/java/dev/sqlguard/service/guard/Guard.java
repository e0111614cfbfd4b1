package dev.sqlguard.service.guard;

import com.google.common.base.Suppliers;
import com.google.common.collect.Comparators;
import dev.sqlguard.features.Evidence;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.features.request.InvalidRequestException;
import dev.sqlguard.inference.Scorer;
import dev.sqlguard.inference.Scorer.Priority;
import dev.sqlguard.service.config.Policy;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.CheckResponse;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The pipeline: analysis, the model, then the rules. Safe to share between threads.
 *
 * <p>No method but {@link #warmUp} blocks. A future fails with {@link InvalidRequestException} for
 * a bad request, {@link OverloadedException} when there is no room to queue it, and {@link
 * AuditException} when its answer cannot be recorded; any other failure is a bug. Trouble with the
 * model is no failure: strict rules answer, and say why. Cancelling a future withdraws its work.
 */
public final class Guard implements AutoCloseable {
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  /** How many bulk checks one caller should keep in flight to fill batches on every core. */
  public static final int BULK_WINDOW = Math.max(64, 16 * CORES);

  private static final int MOST_QUEUED_SINGLES = 1024;

  /** A late analysis blocks, and a cold JVM on a busy machine can spend a whole stall on one. */
  private static final int BULK_ANALYSIS_STALLS = 4;

  private final Settings settings;
  private final Check.Stages stages;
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
    this(scorer, settings, policy, Oversight.NONE);
  }

  /** As above. It takes over the audit log too. */
  public Guard(Optional<Scorer> scorer, Settings settings, Policy policy, Oversight oversight) {
    this(policy::analyze, scorer, settings, policy, oversight);
  }

  public Guard(
      BiFunction<CheckRequest, Deadline, Evidence> analysis,
      Optional<Scorer> scorer,
      Settings settings) {
    this(analysis, scorer, settings, Policy.NONE, Oversight.NONE);
  }

  private Guard(
      BiFunction<CheckRequest, Deadline, Evidence> analysis,
      Optional<Scorer> scorer,
      Settings settings,
      Policy policy,
      Oversight oversight) {
    this.settings = settings;
    Supplier<Evidence> sample =
        Suppliers.memoize(() -> analysis.apply(Samples.PROBE, Deadline.NONE));
    model = scorer.map(present -> new ModelGate(present, settings, timer, CORES, sample));
    boolean enforced = policy.enforced() && !oversight.observeOnly();
    stages = new Check.Stages(analysis, model, judges, policy, enforced, oversight.audit());
  }

  /** Checks one action within the budget, and by {@code answerBy} if that is sooner. */
  public CompletableFuture<CheckResponse> check(CheckRequest request, Cutoff answerBy) {
    return check(Caller.LOCAL, request, answerBy);
  }

  /** As above, for a caller of the server. */
  public CompletableFuture<CheckResponse> check(
      Caller caller, CheckRequest request, Cutoff answerBy) {
    Check check =
        new Check(
            stages,
            caller,
            request,
            Priority.SINGLE,
            answerBy.orSooner(Cutoff.after(settings.budget())));
    Cutoff analysedBy =
        answerBy.orSooner(Cutoff.after(Comparators.max(settings.budget(), settings.grace())));
    // A refusal can be retried elsewhere; running out of time in the queue would be a block.
    if (singles
        .longestWait()
        .filter(wait -> wait.multipliedBy(2).compareTo(analysedBy.left()) > 0)
        .isPresent()) {
      return check.refuse();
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
    return checkInBulk(Caller.LOCAL, request, modelBy, answerBy);
  }

  /** As above, for a caller of the server. */
  public CompletableFuture<CheckResponse> checkInBulk(
      Caller caller, CheckRequest request, Cutoff modelBy, Cutoff answerBy) {
    return inBulk(new Check(stages, caller, request, Priority.BULK, modelBy), answerBy);
  }

  private CompletableFuture<CheckResponse> inBulk(Check check, Cutoff answerBy) {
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
                  .map(
                      request ->
                          new Check(
                              stages.unaudited(),
                              Caller.LOCAL,
                              request,
                              Priority.BULK,
                              Cutoff.never()))
                  .map(check -> inBulk(check, Cutoff.never()))
                  .toArray(CompletableFuture<?>[]::new))
          .join();
    }
  }

  /** Tells {@code listener} whether the model is in use: now, and at every change. */
  public void watchModel(Consumer<Boolean> listener) {
    model.ifPresentOrElse(gate -> gate.watch(listener), () -> listener.accept(false));
  }

  public boolean hasModel() {
    return model.isPresent();
  }

  /** False in observe-only mode. */
  public boolean enforced() {
    return stages.enforced();
  }

  public Audit audit() {
    return stages.audit();
  }

  @Override
  public void close() {
    singles.shutdown();
    bulk.shutdown();
    model.ifPresent(ModelGate::close);
    judges.shutdown();
    timer.close();
    stages.audit().close();
  }
}
