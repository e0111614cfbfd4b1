package dev.sqlguard.service.guard;

import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The circuit breaker round the model.
 *
 * <p>Errors open it by their rate. A time-out does not count, since a short deadline, a huge
 * request or a crowd causes one as readily as a broken model. It starts a probe instead: a small
 * request of our own, which opens the breaker if the model answers neither it nor anyone else.
 * Probes also close the breaker, so no caller pays for a trial, and a replica that has been taken
 * out of rotation still recovers.
 */
final class Breaker {
  private static final Logger LOG = LoggerFactory.getLogger(Breaker.class);

  private final CircuitBreaker circuit =
      CircuitBreaker.of(
          "model",
          CircuitBreakerConfig.custom()
              .slidingWindowSize(20)
              .minimumNumberOfCalls(5)
              .failureRateThreshold(50)
              .waitDurationInOpenState(Duration.ofDays(3650))
              .build());
  private final Timer timer;
  private final Settings settings;
  private final Supplier<CompletableFuture<?>> probe;
  private final List<Consumer<Boolean>> listeners = new CopyOnWriteArrayList<>();
  private final AtomicBoolean probing = new AtomicBoolean();
  private final AtomicLong answers = new AtomicLong();

  Breaker(Timer timer, Settings settings, Supplier<CompletableFuture<?>> probe) {
    this.timer = timer;
    this.settings = settings;
    this.probe = probe;
    circuit.getEventPublisher().onStateTransition(event -> changed());
  }

  boolean closed() {
    return circuit.getState() == CircuitBreaker.State.CLOSED;
  }

  /** Tells {@code listener} whether the breaker is closed: now, and at every change. */
  synchronized void watch(Consumer<Boolean> listener) {
    listeners.add(listener);
    listener.accept(closed());
  }

  synchronized void answered() {
    answers.incrementAndGet();
    circuit.onSuccess(0, TimeUnit.NANOSECONDS);
  }

  synchronized void failed(Throwable cause) {
    circuit.onError(0, TimeUnit.NANOSECONDS, cause);
  }

  synchronized void open() {
    if (closed()) {
      circuit.transitionToOpenState();
    }
  }

  /** Finds out whether the model works, unless that is already under way. */
  void suspect() {
    if (probing.compareAndSet(false, true)) {
      var unused = timer.after(Duration.ZERO, this::tryModel);
    }
  }

  private void tryModel() {
    long before = answers.get();
    CompletableFuture<?> trial = probe.get();
    // Whatever is queued ahead of the probe leaves within one budget. The rest is for a slow
    // pass on a busy machine, which is no fault.
    timer.limit(trial, Cutoff.after(settings.budget().plus(settings.stall().dividedBy(3))));
    Completions.when(
        trial,
        prediction -> probed(true),
        failure ->
            probed(failure instanceof TimeoutException && closed() && answers.get() != before));
  }

  private synchronized void probed(boolean works) {
    if (!works) {
      open();
      var unused = timer.after(settings.probeInterval(), this::tryModel);
      return;
    }
    if (!closed()) {
      circuit.transitionToClosedState();
    }
    probing.set(false);
  }

  private void changed() {
    boolean closed = closed();
    if (closed) {
      LOG.info("the model answers again");
    } else {
      LOG.warn("the model is failing; strict rules answer until it recovers");
      suspect();
    }
    listeners.forEach(listener -> listener.accept(closed));
  }
}
