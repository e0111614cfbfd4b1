package dev.sqlguard.load.jmh;

import dev.sqlguard.features.Analyzer;
import dev.sqlguard.features.Evidence;
import dev.sqlguard.features.request.CallReader;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.load.requests.Corpus;
import dev.sqlguard.load.requests.Supply;
import dev.sqlguard.v1.CheckRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The requests that the microbenchmarks go round. */
@State(Scope.Benchmark)
public class Inputs {
  static final Path HOME = Path.of(System.getProperty("sqlguard.home", "."));
  private static final Analyzer ANALYZER = new Analyzer(CallReader.DEFAULT);

  /** A folder of public pairs to mix in, or {@code none}. */
  @Param("none")
  public String data = "none";

  @Param("2000")
  public int requests;

  List<CheckRequest> read() throws IOException {
    Path pairs = data.equals("none") ? null : Path.of(data);
    return new Supply(Corpus.read(HOME.resolve("models/cases"), pairs, 1)).take(requests);
  }

  static Evidence analyze(CheckRequest request) {
    return ANALYZER.analyze(request, Deadline.NONE);
  }
}
