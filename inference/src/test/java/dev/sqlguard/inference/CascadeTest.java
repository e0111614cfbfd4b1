package dev.sqlguard.inference;

import static dev.sqlguard.inference.Scorer.Priority.SINGLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlguard.inference.input.ModelInput;
import dev.sqlguard.v1.ApprovalPolicy;
import dev.sqlguard.v1.Scores;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CascadeTest {
  static final ModelInput INPUT = new ModelInput(List.of(), Set.of(), true);

  record Fixed(String label, double sureFrom, List<CompletableFuture<Scores>> windows)
      implements Stage {
    @Override
    public List<CompletableFuture<Scores>> submit(
        ModelInput input, Scorer.Priority priority, Consumer<Pass> timing) {
      windows.forEach(window -> timing.accept(new Pass(label, 0, 1, 2, windows.size())));
      return windows;
    }

    @Override
    public void close() {}
  }

  static Stage stage(String label, double... unsafe) {
    return new Fixed(
        label,
        0.95,
        Arrays.stream(unsafe)
            .mapToObj(
                p ->
                    Scores.newBuilder()
                        .setUnsafe(p)
                        .setArgsGrounded(1)
                        .setApprovalPolicy(
                            ApprovalPolicy.newBuilder().setAutoApprove(1 - p).setReject(p))
                        .build())
            .map(CompletableFuture::completedFuture)
            .toList());
  }

  @ParameterizedTest
  @CsvSource({"0.01, tiny", "0.1, large", "0.4, large", "0.9, large", "0.99, tiny", "NaN, large"})
  void theSmallModelAnswersOnlyWhenSure(double unsafe, String answering) {
    Cascade cascade = new Cascade(List.of(stage("tiny", unsafe), stage("large", 0.5)));
    assertThat(cascade.score(INPUT, SINGLE).join().model()).isEqualTo(answering);
  }

  @Test
  void theMostDangerousWindowCounts() {
    Cascade cascade = new Cascade(List.of(stage("tiny", 0, 0.2, 0), stage("large", 0, 0.9, 0.4)));
    assertThat(cascade.score(INPUT, SINGLE).join().scores().getUnsafe()).isEqualTo(0.9);
  }

  @Test
  void thePassesOfEveryModelAskedComeBack() {
    Cascade cascade = new Cascade(List.of(stage("tiny", 0, 0.5), stage("large", 0)));
    assertThat(cascade.score(INPUT, SINGLE).join().passes())
        .extracting(Pass::model)
        .containsExactly("tiny", "tiny", "large");
  }

  @Test
  void cancellingReachesTheLaterStage() {
    CompletableFuture<Scores> queued = new CompletableFuture<>();
    new Cascade(List.of(stage("tiny", 0.5), new Fixed("large", 0, List.of(queued))))
        .score(INPUT, SINGLE)
        .cancel(false);
    assertThat(queued).isCancelled();
  }

  @Test
  void aFailedLaterStageIsAFailureNotTheUnsureAnswer() {
    Stage broken =
        new Fixed(
            "large", 0, List.of(CompletableFuture.failedFuture(new IllegalStateException("no"))));
    assertThatThrownBy(new Cascade(List.of(stage("tiny", 0.2), broken)).score(INPUT, SINGLE)::join)
        .hasRootCauseMessage("no");
  }
}
