package dev.sqlguard.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.sqlguard.service.guard.Guard;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.CheckResult;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class CheckerTest {
  private static final int COUNT = 5 * Guard.BULK_WINDOW + 3;

  private final AtomicInteger started = new AtomicInteger();
  private final List<Long> answered = new ArrayList<>();
  private final Checker checker =
      new Checker() {
        @Override
        CompletableFuture<CheckResult> submit(CheckRequest request) {
          started.incrementAndGet();
          return CompletableFuture.completedFuture(CheckResult.getDefaultInstance());
        }

        @Override
        public void close() {}
      };

  @Test
  void answersInOrderAndReadsOnlyTwoWindowsAhead() throws InterruptedException {
    checker.checkAll(
        entries(() -> {}),
        (entry, result) -> {
          assertThat(started.get() - answered.size()).isLessThanOrEqualTo(2 * Guard.BULK_WINDOW);
          answered.add(entry.line());
        });

    assertThat(answered).hasSize(COUNT).isSorted();
  }

  @Test
  void servesAWriterThatWaitsForEachAnswer() throws InterruptedException {
    Semaphore turn = new Semaphore(1);

    checker.checkAll(
        entries(turn::acquireUninterruptibly),
        (entry, result) -> {
          answered.add(entry.line());
          turn.release();
        });

    assertThat(answered).hasSize(COUNT);
  }

  private static Iterator<Entry> entries(Runnable beforeEach) {
    return LongStream.range(0, COUNT)
        .<Entry>mapToObj(
            line -> {
              beforeEach.run();
              return new Entry.Request(
                  line, CheckRequest.getDefaultInstance(), JsonNodeFactory.instance.objectNode());
            })
        .iterator();
  }
}
