package dev.sqlguard.load.drive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LoadTest {
  private static final long MS = 1_000_000;

  private final FakeClock clock = new FakeClock();
  private final Load load = new Load(clock, 1);
  private final Tally tally = new Tally();

  private static final class FakeClock implements Clock {
    private long now;

    @Override
    public long now() {
      return now;
    }

    @Override
    public void sleepUntil(long time) {
      now = Math.max(now, time);
    }
  }

  /** A call that holds up its sender. */
  private Call taking(long nanos) {
    return (counts, done) -> {
      clock.sleepUntil(clock.now() + nanos);
      counts.answered(false, "model");
      done.run();
    };
  }

  @Test
  void aStallIsChargedToEveryCallThatWasDueDuringIt() throws InterruptedException {
    AtomicInteger sent = new AtomicInteger();
    load.open(() -> taking(sent.incrementAndGet() == 100 ? 2000 * MS : 0), 100, 10, tally);

    // One call was slow, but a fifth of them waited: the tenth that waited longest, over a second.
    Latency latency = tally.latency().orElseThrow();
    assertThat(latency.calls()).isBetween(900L, 1100L);
    assertThat(latency.p50Ms()).isZero();
    assertThat(latency.p90Ms()).isBetween(700.0, 1300.0);
    assertThat(latency.maxMs()).isCloseTo(2000, within(5.0));
  }

  @Test
  void anOverloadedRunLastsUntilItsLastAnswer() throws InterruptedException {
    double seconds = load.open(() -> taking(20 * MS), 100, 10, tally);

    assertThat(tally.answers().whole() / seconds).isCloseTo(50, within(0.5));
  }

  @Test
  void aClosedLoopStopsWhenTimeOrCallsRunOut() throws InterruptedException {
    assertThat(load.closed(Stream.generate(() -> taking(100 * MS)).iterator(), 4, 1, tally))
        .isEqualTo(1.0);
    assertThat(load.closed(Stream.of(taking(100 * MS)).iterator(), 4, 1, tally)).isEqualTo(0.1);
    assertThat(tally.answers().whole()).isEqualTo(11);
    assertThat(tally.latency().orElseThrow().p99Ms()).isNull();
  }
}
