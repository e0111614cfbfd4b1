package dev.sqlguard.load;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.protobuf.util.JsonFormat;
import dev.sqlguard.load.drive.Clock;
import dev.sqlguard.load.drive.Tally;
import dev.sqlguard.load.report.Run;
import dev.sqlguard.v1.CheckRequest;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One {@code sqlguard check FILE}, timed from outside.
 *
 * @param whole from the start of the process to its exit, over every request of the file
 * @param steady from the last answer of the warm-up to the last of the measured requests
 */
record CheckedFile(Run whole, Run steady) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Checks a file of {@code warmUp} other requests, then the measured ones, then a few more. */
  static CheckedFile run(
      Bench bench,
      List<String> arguments,
      int warmUp,
      List<CheckRequest> measured,
      Supplier<CheckRequest> others)
      throws IOException, InterruptedException {
    Options options = bench.options();
    // It works ahead of what it prints. With more to come, it is as far ahead at either end.
    int tail = Math.min(warmUp, 128 * Options.CORES);
    List<CheckRequest> requests =
        ImmutableList.copyOf(
            Iterables.concat(
                Stream.generate(others).limit(warmUp).toList(),
                measured,
                Stream.generate(others).limit(tail).toList()));
    Path file = Files.createTempFile(options.out, "requests-", ".jsonl");
    List<String> lines = new ArrayList<>();
    double[] arrivals = new double[requests.size()];
    double seconds;
    try {
      write(requests, file);
      long start = Clock.SYSTEM.now();
      try (Child child =
          bench.start(
              options.sqlguard("check", "--json", file.toString()), arguments, options.checkArgs)) {
        for (int i = 0; i < arrivals.length; i++) {
          lines.add(child.line());
          arrivals[i] = Clock.SYSTEM.secondsSince(start);
        }
        child.awaitExit();
        seconds = Clock.SYSTEM.secondsSince(start);
      }
    } finally {
      Files.delete(file);
    }
    int end = warmUp + measured.size();
    return new CheckedFile(
        tally(requests, lines, 0, lines.size(), seconds),
        tally(requests, lines, warmUp, end, arrivals[end - 1] - arrivals[warmUp - 1]));
  }

  /** Counts one line of {@code check --json}. */
  static void count(String line, Tally tally) throws IOException {
    JsonNode answer = JSON.readTree(line);
    if (answer.has("verdict")) {
      tally.answered(answer.path("degraded").asBoolean(true), answer.path("model").asText());
    } else {
      tally.failed(1, answer.path("error").toString());
    }
  }

  private static void write(List<CheckRequest> requests, Path file) throws IOException {
    JsonFormat.Printer printer =
        JsonFormat.printer().preservingProtoFieldNames().omittingInsignificantWhitespace();
    try (Writer out = Files.newBufferedWriter(file)) {
      for (CheckRequest request : requests) {
        out.append(printer.print(request)).append('\n');
      }
    }
  }

  private static Run tally(
      List<CheckRequest> requests, List<String> lines, int from, int to, double seconds)
      throws IOException {
    Tally tally = new Tally();
    Set<CheckRequest> seen = Sets.newIdentityHashSet();
    seen.addAll(requests.subList(0, from));
    for (int i = from; i < to; i++) {
      count(lines.get(i), tally);
      tally.reused(seen.add(requests.get(i)) ? 0 : 1);
    }
    return new Run(tally.answers(), seconds, null, null);
  }
}
