package dev.sqlguard.inference;

import dev.sqlguard.features.Evidence;
import java.util.concurrent.CompletableFuture;

/** Gives model scores for evidence. Safe to share between threads. */
public interface Scorer extends AutoCloseable {
  /** Queues the work and returns. Cancelling the future takes the work out of the queue. */
  CompletableFuture<Prediction> score(Evidence evidence, Priority priority);

  @Override
  default void close() {}

  /** Single checks overtake bulk work. */
  enum Priority {
    SINGLE,
    BULK
  }
}
