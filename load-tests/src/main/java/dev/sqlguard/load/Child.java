package dev.sqlguard.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A process with a time limit, whose standard error goes to a log. */
final class Child implements AutoCloseable {
  private final List<String> command;
  private final Path log;
  private final Process process;
  private final BufferedReader out;
  private final CompletableFuture<Void> killing;

  Child(List<String> command, Path log, Duration limit) throws IOException {
    this.command = command;
    this.log = log;
    process =
        new ProcessBuilder(command)
            .redirectError(ProcessBuilder.Redirect.appendTo(log.toFile()))
            .start();
    process.getOutputStream().close();
    out = process.inputReader(UTF_8);
    killing =
        CompletableFuture.runAsync(
            this::kill, CompletableFuture.delayedExecutor(limit.toSeconds(), TimeUnit.SECONDS));
  }

  /** The next line of its output, which it must give. */
  String line() throws IOException {
    String line = out.readLine();
    if (line == null) {
      String fate = killing.isDone() ? "ran out of time" : "ended early";
      throw new IOException("`" + String.join(" ", command) + "` " + fate + "; see " + log);
    }
    return line;
  }

  void liftTimeLimit() {
    killing.cancel(false);
  }

  void awaitExit() throws InterruptedException {
    process.waitFor();
  }

  ProcessHandle handle() {
    return process.toHandle();
  }

  private void kill() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.toHandle().destroyForcibly();
  }

  /** Returns once it has gone, so that it takes no time from the next phase. */
  @Override
  public void close() throws IOException {
    liftTimeLimit();
    process.descendants().forEach(ProcessHandle::destroy);
    process.toHandle().destroy();
    process.onExit().completeOnTimeout(process, 15, TimeUnit.SECONDS).join();
    kill();
    out.close();
  }
}
