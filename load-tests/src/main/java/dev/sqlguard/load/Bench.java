package dev.sqlguard.load;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.sqlguard.load.report.Results;
import dev.sqlguard.load.requests.Corpus;
import dev.sqlguard.load.requests.Supply;
import dev.sqlguard.v1.CheckRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** What the phases of one run share. */
record Bench(Options options, Corpus corpus, Results results) {
  private static final int COMPARED_PER_SECOND = 300;

  /**
   * The requests that {@code CheckBatch}, {@code check} and the limit are all timed on. If {@code
   * CheckBatch} ran out of time, they are those that it reached.
   */
  List<CheckRequest> compared() {
    int all = options.count(COMPARED_PER_SECOND);
    return new Supply(corpus)
        .take(results.run(Results.BATCH).map(run -> (int) run.answers().total()).orElse(all));
  }

  /** The requests that come after {@link #compared}. */
  Supply others() {
    Supply supply = new Supply(corpus);
    supply.take(options.count(COMPARED_PER_SECOND));
    return supply;
  }

  Path log() {
    return options.out.resolve("processes.log");
  }

  /** Starts a process, which is killed if it runs far longer than any phase should. */
  @SafeVarargs
  final Child start(List<String>... words) throws IOException {
    return new Child(
        ImmutableList.copyOf(Iterables.concat(words)),
        log(),
        Duration.ofSeconds(600 + options.count(12)));
  }

  static void progress(String doing) {
    System.err.println("load-tests: " + doing);
  }
}
