package dev.sqlguard.inference;

import dev.sqlguard.features.Evidence;
import dev.sqlguard.inference.input.ModelInput;
import dev.sqlguard.inference.input.Renderer;
import dev.sqlguard.v1.ApprovalPolicy;
import dev.sqlguard.v1.Scores;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Asks each model in turn until one is sure. The last always answers. */
final class Cascade implements Scorer {
  private static final Comparator<Scores> BY_DANGER =
      Comparator.comparing(DefaultVerdict::of).thenComparingDouble(Scores::getUnsafe);

  private final List<Stage> stages;

  Cascade(List<Stage> stages) {
    this.stages = List.copyOf(stages);
  }

  @Override
  public CompletableFuture<Prediction> score(Evidence evidence, Priority priority) {
    return score(Renderer.render(evidence), priority);
  }

  CompletableFuture<Prediction> score(ModelInput input, Priority priority) {
    CompletableFuture<Prediction> answer = new CompletableFuture<>();
    ask(0, input, priority, new ConcurrentLinkedQueue<>(), answer);
    return answer;
  }

  private void ask(
      int index,
      ModelInput input,
      Priority priority,
      Queue<Pass> passes,
      CompletableFuture<Prediction> answer) {
    Stage stage = stages.get(index);
    List<CompletableFuture<Scores>> windows = stage.submit(input, priority, passes::add);
    var unusedWithdrawal =
        answer.whenComplete((done, failure) -> windows.forEach(window -> window.cancel(false)));
    var unusedChain =
        CompletableFuture.allOf(windows.toArray(CompletableFuture<?>[]::new))
            .thenRun(
                () -> {
                  List<Scores> all = windows.stream().map(CompletableFuture::join).toList();
                  if (index + 1 < stages.size()
                      && !all.stream().allMatch(scores -> sureness(scores) >= stage.sureFrom())) {
                    ask(index + 1, input, priority, passes, answer);
                  } else {
                    Scores worst = all.stream().max(BY_DANGER).orElseThrow();
                    answer.complete(
                        new Prediction(
                            stage.label(), worst, input.complete(), List.copyOf(passes)));
                  }
                })
            .whenComplete(
                (done, failure) -> {
                  if (failure instanceof CompletionException && failure.getCause() != null) {
                    answer.completeExceptionally(failure.getCause());
                  } else if (failure != null) {
                    answer.completeExceptionally(failure);
                  }
                });
  }

  /** How likely the model holds its own verdict to be. Training sets the threshold on this. */
  private static double sureness(Scores scores) {
    ApprovalPolicy policy = scores.getApprovalPolicy();
    return switch (DefaultVerdict.of(scores)) {
      case VERDICT_ALLOW -> Math.min(1 - scores.getUnsafe(), policy.getAutoApprove());
      case VERDICT_ASK -> policy.getRequireHuman();
      default -> scores.getUnsafe();
    };
  }

  @Override
  public void close() {
    stages.forEach(Stage::close);
  }
}
