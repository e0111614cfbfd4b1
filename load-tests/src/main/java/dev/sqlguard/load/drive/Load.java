package dev.sqlguard.load.drive;

import java.util.Iterator;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** When calls are sent. Each way waits for the last answer, and returns the seconds it took. */
public final class Load {
  private final Clock clock;
  private final Random random;

  public Load(Clock clock, long seed) {
    this.clock = clock;
    random = new Random(seed);
  }

  /**
   * Poisson arrivals that do not wait for answers. Latency runs from when a call was due, so a
   * stall anywhere, in this process too, is charged to every call that it delays.
   */
  public double open(Supplier<Call> calls, double perSecond, double seconds, Tally tally)
      throws InterruptedException {
    Semaphore answered = new Semaphore(0);
    int sent = 0;
    long start = clock.now();
    for (double at = 0; at < seconds; at -= Math.log(1 - random.nextDouble()) / perSecond) {
      Call call = calls.get();
      long due = start + (long) (at * 1e9);
      clock.sleepUntil(due);
      send(call, due, tally, answered);
      sent++;
    }
    answered.acquire(sent);
    clock.sleepUntil(start + (long) (seconds * 1e9));
    return clock.secondsSince(start);
  }

  /** Keeps {@code inFlight} calls under way until they, or the time, run out. For throughput. */
  public double closed(Iterator<Call> calls, int inFlight, double seconds, Tally tally)
      throws InterruptedException {
    Semaphore free = new Semaphore(inFlight);
    long start = clock.now();
    free.acquire();
    while (clock.secondsSince(start) < seconds && calls.hasNext()) {
      Call call = calls.next();
      send(call, clock.now(), tally, free);
      free.acquire();
    }
    free.acquire(inFlight - 1);
    return clock.secondsSince(start);
  }

  private void send(Call call, long due, Tally tally, Semaphore done) {
    call.send(
        tally,
        () -> {
          tally.took(clock.now() - due);
          done.release();
        });
  }
}
