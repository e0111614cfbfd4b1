package dev.sqlguard.load;

import static dev.sqlguard.load.Options.CORES;

import com.alibaba.druid.VERSION;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sqlguard.load.drive.Answers;
import dev.sqlguard.load.report.Results;
import dev.sqlguard.load.report.Run;
import dev.sqlguard.load.requests.Sql;
import dev.sqlguard.load.requests.Supply;
import dev.sqlguard.v1.CheckRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Strict rules beside two tools that only read SQL, on the same statements. */
final class GatesPhase {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String UNIT = "statements/s";
  private static final int DRUID_ROUNDS = 4;

  private final Bench bench;
  private final Results results;
  private final Iterator<CheckRequest> withSql;
  private final List<CheckRequest> requests;
  private final List<Sql> statements;

  private GatesPhase(Bench bench) {
    this.bench = bench;
    results = bench.results();
    Supply supply = new Supply(bench.corpus());
    withSql = Stream.generate(supply::next).filter(GatesPhase::hasOneText).iterator();
    requests = Stream.generate(withSql::next).limit(bench.options().count(400)).toList();
    statements = requests.stream().map(request -> Sql.of(request).get(0)).toList();
  }

  static void run(Bench bench) throws IOException, InterruptedException {
    if (bench.corpus().written().stream().noneMatch(GatesPhase::hasOneText)) {
      throw new IOException("no case has SQL for the gates to read");
    }
    GatesPhase gates = new GatesPhase(bench);
    gates.rules();
    gates.druid();
    gates.sqlglot();
  }

  private static boolean hasOneText(CheckRequest request) {
    return Sql.of(request).size() == 1;
  }

  private void rules() throws IOException, InterruptedException {
    int warmUp = bench.options().count(1200);
    CheckedFile checked =
        CheckedFile.run(bench, List.of("--rules-only"), warmUp, requests, withSql::next);
    putRules(Results.RULES_STEADY, checked.steady());
    putRules(Results.RULES_WHOLE, checked.whole());
  }

  // Here degraded answers are the ones asked for.
  private void putRules(String name, Run run) {
    Answers answers = run.answers();
    String note =
        "%d requests, %d errors, %d reused"
            .formatted(answers.total(), answers.errors(), answers.reused());
    results.put(name, answers.degraded() / run.seconds(), UNIT, note);
  }

  private void druid() throws InterruptedException {
    results.setting().put("Druid", VERSION.getVersionNumber());
    DruidWalls walls = new DruidWalls();
    druid("Druid WallFilter, a thread a core", CORES, walls);
    druid("Druid WallFilter, one thread", 1, walls);
  }

  // Its caches are off, so earlier rounds only let the JIT settle.
  private void druid(String name, int threads, DruidWalls walls) throws InterruptedException {
    AtomicInteger unparsed = new AtomicInteger();
    double best = Double.MAX_VALUE;
    for (int round = 0; round < DRUID_ROUNDS; round++) {
      unparsed.set(0);
      double seconds =
          Threads.share(threads, statements, sql -> unparsed.addAndGet(walls.check(sql) ? 0 : 1));
      best = Math.min(best, seconds);
    }
    results.put(name, statements.size() / best, UNIT, unparsed + " not parsed");
  }

  private void sqlglot() throws IOException {
    Path file = Files.createTempFile(bench.options().out, "statements-", ".json");
    try {
      JSON.writeValue(file.toFile(), statements);
      sqlglot(Results.SQLGLOT_ONE, 1, file);
      sqlglot(Results.SQLGLOT_ALL, CORES, file);
    } finally {
      Files.delete(file);
    }
  }

  private void sqlglot(String name, int processes, Path file) throws IOException {
    String python = System.getProperty("sqlguard.python", "python3");
    String script = Options.HOME.resolve("load-tests/sqlglot_parse.py").toString();
    try (Child child =
        bench.start(List.of(python, script, file.toString(), String.valueOf(processes)))) {
      JsonNode timing = JSON.readTree(child.line());
      results.setting().put("sqlglot", timing.path("versions").asText());
      double perSecond = statements.size() / timing.path("seconds").asDouble();
      results.put(name, perSecond, UNIT, timing.path("unparsed").asInt() + " not parsed");
    }
  }
}
