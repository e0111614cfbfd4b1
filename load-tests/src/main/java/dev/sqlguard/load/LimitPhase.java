package dev.sqlguard.load;

import static dev.sqlguard.load.Options.CORES;
import static dev.sqlguard.load.report.TextReport.number;

import dev.sqlguard.features.Analyzer;
import dev.sqlguard.features.request.CallReader;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.features.request.InvalidRequestException;
import dev.sqlguard.inference.BarePasses;
import dev.sqlguard.inference.BarePasses.Batch;
import dev.sqlguard.inference.input.Renderer;
import dev.sqlguard.load.report.Results;
import dev.sqlguard.load.requests.Sql;
import dev.sqlguard.v1.CheckRequest;
import java.io.IOException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** How fast checks would be if they cost only their parse and their forward passes. */
final class LimitPhase {
  private static final int PARSE_ROUNDS = 5;

  private LimitPhase() {}

  static void run(Bench bench) throws IOException, InterruptedException {
    Options options = bench.options();
    try (BarePasses models = new BarePasses(options.models, options.device(), options.precision)) {
      List<CheckRequest> requests = record(bench.compared(), models);
      List<Sql> sql = requests.stream().flatMap(it -> Sql.withHistory(it).stream()).toList();
      // The parser keeps nothing between calls, so earlier rounds only let the JIT settle.
      double parsing = Double.MAX_VALUE;
      for (int round = 0; round < PARSE_ROUNDS; round++) {
        parsing = Math.min(parsing, Threads.share(CORES, sql, Sql::parse));
      }
      List<Batch> batches = models.recorded();
      double seconds = parsing;
      for (String model : batches.stream().map(Batch::model).distinct().toList()) {
        List<Batch> own = batches.stream().filter(it -> it.model().equals(model)).toList();
        seconds += passes(model, own, requests.size(), bench.results());
      }
      String perCheck = "core ms/check";
      bench
          .results()
          .put(
              "Limit: parse",
              1000 * CORES * parsing / requests.size(),
              perCheck,
              sql.size() + " SQL texts");
      bench
          .results()
          .put(Results.LIMIT, requests.size() / seconds, "checks/s", requests.size() + " requests");
    }
  }

  /** Notes each request's passes, and returns the requests that are valid. */
  private static List<CheckRequest> record(List<CheckRequest> requests, BarePasses models)
      throws InterruptedException {
    Analyzer analyzer = new Analyzer(CallReader.DEFAULT);
    Queue<CheckRequest> valid = new ConcurrentLinkedQueue<>();
    Threads.share(
        CORES,
        requests,
        request -> {
          try {
            models.record(Renderer.render(analyzer.analyze(request, Deadline.NONE)));
            valid.add(request);
          } catch (InvalidRequestException e) {
            Bench.progress("the limit leaves out a request: " + e.getMessage());
          }
        });
    return List.copyOf(valid);
  }

  private static double passes(String model, List<Batch> batches, int requests, Results results)
      throws InterruptedException {
    // A module's first passes are slow.
    List<Batch> few = batches.subList(0, Math.min(batches.size(), 2 * CORES));
    Threads.share(CORES, few, batch -> batch.pass().run());
    double seconds = Threads.share(CORES, batches, batch -> batch.pass().run());
    double windows = batches.stream().mapToInt(Batch::windows).sum();
    double tokens = batches.stream().mapToInt(Batch::tokens).sum();
    results.put(
        "Limit: " + model,
        1000 * CORES * seconds / requests,
        "core ms/check",
        number(windows / requests)
            + " windows a check, "
            + number(tokens / windows)
            + " tokens each");
    return seconds;
  }
}
