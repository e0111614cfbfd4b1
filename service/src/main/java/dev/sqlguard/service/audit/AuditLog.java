package dev.sqlguard.service.audit;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.sqlguard.service.guard.Audit;
import dev.sqlguard.service.guard.AuditException;
import dev.sqlguard.service.guard.Decision;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The audit log: one line of JSON for each decision.
 *
 * <p>One thread writes, so a disk that hangs holds up nothing else. A failed or stalled write opens
 * an outage, which ends only when a line that tells of it has been written. That line is tried
 * before each entry and every second, since a replica that reports ill health gets no more calls.
 */
public final class AuditLog implements Audit {
  private static final Logger LOG = LoggerFactory.getLogger(AuditLog.class);
  private static final Duration STALL = Duration.ofSeconds(10);
  private static final int MOST_QUEUED = 32_768;
  private static final ThreadFactory THREADS =
      new ThreadFactoryBuilder().setDaemon(true).setNameFormat("audit-%d").build();

  private record Outage(Instant since, String reason) {}

  private final Path path;
  private final AuditFile file;
  private final Entries entries;
  private final Duration stall;
  private final BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>(MOST_QUEUED);
  private final ThreadPoolExecutor writer =
      new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, queue, THREADS);
  // Two threads, so that a sync that hangs does not stop the watch for a write that hangs.
  private final ScheduledExecutorService clock = Executors.newScheduledThreadPool(2, THREADS);
  private final List<Consumer<Boolean>> listeners = new ArrayList<>();
  private volatile @Nullable Write writing;
  private @Nullable Outage outage;
  private long failures;
  private long failuresTold;

  private AuditLog(Path path, boolean keepValues, Duration stall) throws IOException {
    this.path = path;
    this.stall = stall;
    file = new AuditFile(path);
    entries = new Entries(keepValues);
  }

  /** Opens {@code path} for appending. A new file can be read by its owner alone. */
  public static AuditLog open(Path path, boolean keepValues) throws IOException {
    return open(path, keepValues, STALL);
  }

  static AuditLog open(Path path, boolean keepValues, Duration stall) throws IOException {
    AuditLog log = new AuditLog(path, keepValues, stall);
    var unusedWatch = log.clock.scheduleWithFixedDelay(log::tend, 1, 1, TimeUnit.SECONDS);
    var unusedSync = log.clock.scheduleWithFixedDelay(log::sync, 1, 1, TimeUnit.SECONDS);
    return log;
  }

  /** What went wrong, without the path, which is not a caller's business. */
  public static String reason(IOException failure) {
    if (failure instanceof NoSuchFileException) {
      return "No such folder";
    }
    if (failure instanceof AccessDeniedException) {
      return "Permission denied";
    }
    return String.valueOf(
        failure instanceof FileSystemException named ? named.getReason() : failure.getMessage());
  }

  @Override
  public CompletableFuture<?> record(Decision decision) {
    Write write = new Write(entries.decision(decision));
    submit(write);
    return write.kept;
  }

  @Override
  public synchronized void watch(Consumer<Boolean> listener) {
    listeners.add(listener);
    listener.accept(outage == null);
  }

  @Override
  public synchronized long failures() {
    return failures;
  }

  @Override
  public void close() {
    clock.shutdown();
    submit(new Write(null));
    if (MoreExecutors.shutdownAndAwaitTermination(writer, Duration.ofSeconds(4))) {
      try {
        file.close();
      } catch (IOException e) {
        LOG.error("the end of the audit log {} may be lost: {}", path, reason(e));
      }
    }
  }

  private void submit(Write write) {
    if (stalled()) {
      write.fail(stallReason());
      return;
    }
    try {
      writer.execute(write);
    } catch (RejectedExecutionException e) {
      write.fail(writer.isShutdown() ? "it is closed" : "too many entries are waiting");
    }
  }

  private boolean stalled() {
    Write current = writing;
    return current != null && System.nanoTime() - current.startedAt > stall.toNanos();
  }

  private String stallReason() {
    return "a write has taken more than " + stall.toSeconds() + " s";
  }

  private void tend() {
    Write current = writing;
    if (current != null && stalled()) {
      List<Runnable> stuck = new ArrayList<>(List.of(current));
      queue.drainTo(stuck);
      stuck.forEach(write -> ((Write) write).fail(stallReason()));
    } else if (outage() != null && queue.isEmpty()) {
      submit(new Write(null));
    }
  }

  private void sync() {
    try {
      file.sync();
    } catch (IOException e) {
      LOG.error("the latest entries of the audit log {} may be lost: {}", path, reason(e));
      broke("a flush failed, so entries just before may be lost: " + reason(e));
    }
  }

  private synchronized @Nullable Outage outage() {
    return outage;
  }

  private synchronized void broke(String reason) {
    if (outage == null) {
      outage = new Outage(Instant.now(), reason);
      LOG.error("cannot write the audit log {}: {}; checks fail until it can be", path, reason);
      listeners.forEach(listener -> listener.accept(false));
    }
  }

  private void endOutage() throws IOException {
    Outage ended = outage();
    if (ended == null) {
      return;
    }
    long withheld = failures() - failuresTold;
    file.append(Entries.outage(ended.since(), ended.reason(), withheld));
    failuresTold += withheld;
    LOG.info("the audit log is written again; {} checks got no verdict", withheld);
    synchronized (this) {
      outage = null;
      listeners.forEach(listener -> listener.accept(true));
    }
  }

  /** An entry to append or, without one, an attempt to end an outage. */
  private final class Write implements Runnable {
    final CompletableFuture<Boolean> kept = new CompletableFuture<>();
    final byte @Nullable [] line;
    volatile long startedAt;
    // Guarded by the log's lock: a write that stalls can fail again when it ends.
    boolean counted;

    Write(byte @Nullable [] line) {
      this.line = line;
    }

    @Override
    public void run() {
      startedAt = System.nanoTime();
      writing = this;
      try {
        endOutage();
        if (line != null && !kept.isDone()) {
          file.append(line);
        }
        writing = null;
        kept.complete(true);
      } catch (IOException e) {
        writing = null;
        fail(reason(e));
      }
    }

    void fail(String reason) {
      synchronized (AuditLog.this) {
        failures += line == null || counted ? 0 : 1;
        counted = true;
        broke(reason);
      }
      kept.completeExceptionally(new AuditException(reason));
    }
  }
}
