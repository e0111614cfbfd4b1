package dev.sqlguard.service.guard;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Keeps a record of decisions. No answer is given until its record is kept. */
public interface Audit extends AutoCloseable {
  Audit NONE = decision -> CompletableFuture.completedFuture(true);

  /** Does not block. The future fails with {@link AuditException} if nothing was kept. */
  CompletableFuture<?> record(Decision decision);

  /** Tells {@code listener} whether records can be kept: now, and at every change. */
  default void watch(Consumer<Boolean> listener) {
    listener.accept(true);
  }

  /** How many decisions have been withheld for want of a record. */
  default long failures() {
    return 0;
  }

  @Override
  default void close() {}
}
