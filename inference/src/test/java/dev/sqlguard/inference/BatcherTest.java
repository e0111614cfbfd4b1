package dev.sqlguard.inference;

import static dev.sqlguard.inference.Scorer.Priority.BULK;
import static dev.sqlguard.inference.Scorer.Priority.SINGLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlguard.inference.Scorer.Priority;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BatcherTest {
  final List<List<String>> passes = new CopyOnWriteArrayList<>();
  final List<CompletableFuture<String>> answers = new ArrayList<>();
  final CompletableFuture<Void> started = new CompletableFuture<>();
  final CompletableFuture<Void> gate = new CompletableFuture<>();
  final Batcher<String, String> batcher = waiting(Duration.ZERO);

  Batcher<String, String> waiting(Duration fillWait) {
    return waiting(fillWait, Duration.ZERO);
  }

  Batcher<String, String> waiting(Duration fillWait, Duration bulkLull) {
    return new Batcher<>(
        "test", new BatchLimits(1, 8, 1.25, fillWait, bulkLull), String::length, this::pass);
  }

  List<String> pass(List<String> inputs) {
    if (started.complete(null)) {
      gate.join();
    } else {
      passes.add(inputs);
    }
    if (inputs.contains("bad")) {
      throw new IllegalStateException("broken");
    }
    return inputs.stream().map(input -> input + "!").toList();
  }

  @BeforeEach
  void occupyTheWorker() {
    submit(SINGLE, "first");
    started.join();
  }

  @AfterEach
  void close() {
    gate.complete(null);
    batcher.close();
  }

  void submit(Priority priority, String... inputs) {
    for (String input : inputs) {
      answers.add(batcher.submit(input, priority));
    }
  }

  List<String> finish() {
    gate.complete(null);
    return answers.stream().map(CompletableFuture::join).toList();
  }

  @Test
  void queuedInputsOfLikeLengthShareAPassAndKeepTheirAnswers() {
    submit(SINGLE, "aa", "long one", "bb", "cc", "dd", "ee");
    assertThat(finish()).containsExactly("first!", "aa!", "long one!", "bb!", "cc!", "dd!", "ee!");
    assertThat(passes)
        .containsExactly(List.of("aa", "bb", "cc", "dd"), List.of("long one"), List.of("ee"));
  }

  @Test
  void singlesOvertakeBulkWorkWithoutStarvingIt() {
    submit(BULK, "bulk-1", "bulk-2");
    submit(SINGLE, "one-1", "one-2", "one-3", "one-4", "one-5");
    finish();
    assertThat(passes.stream().flatMap(List::stream))
        .containsExactly("one-1", "one-2", "one-3", "one-4", "bulk-1", "one-5", "bulk-2");
  }

  @Test
  void aWorkerWithTimeToWaitStartsOnceItsBatchIsFull() {
    try (Batcher<String, String> patient = waiting(Duration.ofHours(1))) {
      CompletableFuture<String> first = patient.submit("aaaa", SINGLE);
      assertThatThrownBy(() -> first.get(50, TimeUnit.MILLISECONDS))
          .isInstanceOf(TimeoutException.class);
      assertThat(patient.submit("bbbb", SINGLE).join()).isEqualTo("bbbb!");
      assertThat(passes).containsExactly(List.of("aaaa", "bbbb"));
    }
  }

  @Test
  void aBatchThatNeverFillsRunsWhenTheWaitEnds() {
    try (Batcher<String, String> patient = waiting(Duration.ofMillis(2))) {
      assertThat(patient.submit("aa", BULK).join()).isEqualTo("aa!");
    }
  }

  @Test
  void bulkInputsGatherUntilThereAreSeveralBatchesButSinglesDoNot() {
    try (Batcher<String, String> patient = waiting(Duration.ZERO, Duration.ofHours(1))) {
      CompletableFuture<String> first = patient.submit("aaaa", BULK);
      assertThat(patient.submit("one", SINGLE).join()).isEqualTo("one!");
      for (String input : List.of("long one", "long two", "long six", "bbbb")) {
        assertThat(first).isNotDone();
        var unused = patient.submit(input, BULK);
      }
      assertThat(first.join()).isEqualTo("aaaa!");
      assertThat(passes).containsExactly(List.of("one"), List.of("aaaa", "bbbb"));
    }
  }

  @Test
  void bulkInputsRunWhenNoMoreCome() {
    try (Batcher<String, String> patient = waiting(Duration.ZERO, Duration.ofMillis(2))) {
      assertThat(patient.submit("aa", BULK).join()).isEqualTo("aa!");
    }
  }

  @Test
  void cancelledWorkLeavesTheQueue() {
    batcher.submit("gone", SINGLE).cancel(false);
    assertThat(batcher.queued()).isZero();
    submit(SINGLE, "kept");
    finish();
    assertThat(passes).containsExactly(List.of("kept"));
  }

  @Test
  void aFailedPassFailsOnlyItsOwnInputs() {
    CompletableFuture<String> bad = batcher.submit("bad", SINGLE);
    submit(SINGLE, "long one");
    assertThat(finish()).contains("long one!");
    assertThatThrownBy(bad::join).hasRootCauseMessage("broken");
  }
}
