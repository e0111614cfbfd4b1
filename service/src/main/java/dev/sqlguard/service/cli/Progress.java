package dev.sqlguard.service.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A progress bar on standard error, for a long file when that is a terminal. */
public final class Progress implements AutoCloseable {
  private static final int FEWEST_LINES = 100;
  private static final int WIDTH = 78;

  private final PrintWriter err;
  private @Nullable ProgressBar bar;
  private boolean drawn;
  private boolean closed;

  private Progress(PrintWriter err) {
    this.err = err;
  }

  public static Progress of(@Nullable Path file, PrintWriter err) throws IOException {
    Progress progress = new Progress(err);
    boolean wanted = file != null && Terminal.errIsTerminal() && Files.isRegularFile(file);
    long lines = file != null && wanted ? lines(file) : 0;
    if (lines >= FEWEST_LINES) {
      progress.bar =
          new ProgressBarBuilder()
              .setTaskName("lines")
              .setInitialMax(lines)
              .setStyle(ProgressBarStyle.ASCII)
              .setUpdateIntervalMillis(200)
              .setConsumer(new DelegatingProgressBarConsumer(progress::draw, WIDTH))
              .build();
    }
    return progress;
  }

  public void reached(long line) {
    if (bar != null) {
      bar.stepTo(line);
    }
  }

  /** Runs {@code printing} with the bar out of its way. */
  public synchronized void aside(Runnable printing) {
    if (drawn) {
      err.print("\r" + " ".repeat(WIDTH) + "\r");
      err.flush();
      drawn = false;
    }
    printing.run();
  }

  private synchronized void draw(String line) {
    if (!closed) {
      err.print("\r" + line);
      err.flush();
      drawn = true;
    }
  }

  @Override
  public void close() {
    aside(() -> closed = true);
    if (bar != null) {
      bar.close();
    }
  }

  private static long lines(Path file) throws IOException {
    long lines = 0;
    try (InputStream in = Files.newInputStream(file)) {
      for (byte[] chunk = in.readNBytes(1 << 16);
          chunk.length > 0;
          chunk = in.readNBytes(1 << 16)) {
        lines += new String(chunk, ISO_8859_1).chars().filter(c -> c == '\n').count();
      }
    }
    return lines;
  }
}
