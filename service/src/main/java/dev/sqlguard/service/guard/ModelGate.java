package dev.sqlguard.service.guard;

import com.google.common.util.concurrent.RateLimiter;
import dev.sqlguard.features.Evidence;
import dev.sqlguard.inference.Prediction;
import dev.sqlguard.inference.Scorer;
import dev.sqlguard.inference.Scorer.Priority;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the model through the breaker, the bulkhead and the time limiter. */
final class ModelGate implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ModelGate.class);

  private final Scorer scorer;
  private final Timer timer;
  private final Breaker breaker;
  private final Admission admission;
  private final StallWatch stalls;
  private final RateLimiter complaints = RateLimiter.create(0.2);

  ModelGate(Scorer scorer, Settings settings, Timer timer, int cores, Supplier<Evidence> sample) {
    this.scorer = scorer;
    this.timer = timer;
    breaker = new Breaker(timer, settings, () -> probe(scorer, sample));
    admission = new Admission(cores);
    stalls = new StallWatch(timer, settings.stall(), breaker::open);
    breaker.watch(closed -> admission.reset());
  }

  /** Completes {@code opinion} by {@code cutoff}. Cancelling it withdraws the work. */
  void ask(
      Evidence evidence, Priority priority, Cutoff cutoff, CompletableFuture<Opinion> opinion) {
    if (!breaker.closed()) {
      opinion.complete(Opinion.BREAKER_OPEN);
      return;
    }
    if (cutoff.passed()) {
      opinion.complete(Opinion.TIMEOUT);
      return;
    }
    CompletableFuture<Prediction> prediction = new CompletableFuture<>();
    if (priority == Priority.BULK) {
      stalls.watch(prediction);
    } else if (!admit(prediction, cutoff)) {
      opinion.complete(Opinion.OVERLOADED);
      return;
    }
    Completions.when(
        prediction,
        given -> {
          breaker.answered();
          opinion.complete(new Opinion.Given(given));
        },
        failure -> {
          if (!opinion.isCancelled()) {
            opinion.complete(missing(failure));
          }
        });
    Completions.cancelWith(opinion, prediction);
    timer.limit(prediction, cutoff);
    score(scorer, () -> evidence, priority, prediction);
  }

  private boolean admit(CompletableFuture<Prediction> prediction, Cutoff cutoff) {
    OptionalInt place = admission.enter(cutoff.left());
    if (place.isEmpty()) {
      return false;
    }
    long start = System.nanoTime();
    Completions.whenDone(
        prediction,
        () ->
            admission.leave(
                place.getAsInt(),
                System.nanoTime() - start,
                !prediction.isCompletedExceptionally()));
    return true;
  }

  private Opinion missing(Throwable failure) {
    if (failure instanceof TimeoutException) {
      breaker.suspect();
      return Opinion.TIMEOUT;
    }
    if (complaints.tryAcquire()) {
      LOG.warn("the model failed: {}", failure.toString());
    }
    breaker.failed(failure);
    return Opinion.MODEL_ERROR;
  }

  private static CompletableFuture<?> probe(Scorer scorer, Supplier<Evidence> sample) {
    CompletableFuture<Prediction> prediction = new CompletableFuture<>();
    // Off the timer's thread, which must stay free to end the wait.
    prediction.defaultExecutor().execute(() -> score(scorer, sample, Priority.SINGLE, prediction));
    return prediction;
  }

  private static void score(
      Scorer scorer,
      Supplier<Evidence> evidence,
      Priority priority,
      CompletableFuture<Prediction> into) {
    try {
      CompletableFuture<Prediction> work = scorer.score(evidence.get(), priority);
      Completions.cancelWith(into, work);
      Completions.when(
          work,
          prediction -> {
            if (prediction != null && Probabilities.valid(prediction.scores())) {
              into.complete(prediction);
            } else {
              into.completeExceptionally(
                  new IllegalStateException("its scores are not probabilities"));
            }
          },
          into::completeExceptionally);
    } catch (RuntimeException | Error e) {
      into.completeExceptionally(e);
    }
  }

  void watch(Consumer<Boolean> listener) {
    breaker.watch(listener);
  }

  @Override
  public void close() {
    scorer.close();
  }
}
