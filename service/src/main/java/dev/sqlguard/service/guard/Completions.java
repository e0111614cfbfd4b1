package dev.sqlguard.service.guard;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Callbacks on futures that neither wrap a failure nor lose one of their own. */
public final class Completions {
  private static final Logger LOG = LoggerFactory.getLogger(Completions.class);

  private Completions() {}

  public static <T> void when(
      CompletableFuture<T> future, Consumer<T> succeeded, Consumer<Throwable> failed) {
    var unused =
        future.handle(
            (value, failure) -> {
              try {
                if (failure == null) {
                  succeeded.accept(value);
                } else {
                  failed.accept(cause(failure));
                }
              } catch (RuntimeException | Error e) {
                LOG.error("a callback failed", e);
              }
              return null;
            });
  }

  public static void whenDone(CompletableFuture<?> future, Runnable action) {
    when(future, value -> action.run(), failure -> action.run());
  }

  /** Cancels {@code work} once {@code owner} has ended, in whatever way. */
  public static void cancelWith(CompletableFuture<?> owner, Future<?> work) {
    whenDone(owner, () -> work.cancel(false));
  }

  private static Throwable cause(Throwable failure) {
    Throwable cause = failure.getCause();
    return failure instanceof CompletionException && cause != null ? cause : failure;
  }
}
