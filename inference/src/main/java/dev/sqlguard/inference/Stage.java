package dev.sqlguard.inference;

import dev.sqlguard.inference.Scorer.Priority;
import dev.sqlguard.inference.input.ModelInput;
import dev.sqlguard.v1.Scores;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** One model of a cascade. */
interface Stage extends AutoCloseable {
  String label();

  /** It answers when its verdict is at least this likely, and hands over otherwise. */
  double sureFrom();

  /** The scores of each window of the input. Each can be cancelled, and tells of its pass. */
  List<CompletableFuture<Scores>> submit(
      ModelInput input, Priority priority, Consumer<Pass> timing);

  @Override
  void close();
}
