package dev.sqlguard.load.jmh;

import com.google.common.collect.Iterators;
import dev.sqlguard.features.Evidence;
import dev.sqlguard.features.lex.Lexer;
import dev.sqlguard.features.lex.Token;
import dev.sqlguard.load.requests.Sql;
import dev.sqlguard.v1.CheckRequest;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The mean time to lex or parse one SQL text, and to analyse one request. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 5, time = 3)
@Measurement(iterations = 5, time = 2)
public class AnalysisBenchmark {
  private Iterator<CheckRequest> requests = Collections.emptyIterator();
  private Iterator<Sql> texts = Collections.emptyIterator();

  @Setup
  public void read(Inputs inputs) throws IOException {
    List<CheckRequest> all = inputs.read();
    requests = Iterators.cycle(all);
    texts = Iterators.cycle(all.stream().flatMap(request -> Sql.of(request).stream()).toList());
  }

  @Benchmark
  public List<Token> lexer() {
    Sql sql = texts.next();
    return Lexer.tokens(sql.text(), sql.dialect());
  }

  @Benchmark
  public long parser() {
    return texts.next().parse();
  }

  @Benchmark
  public Evidence analysis() {
    return Inputs.analyze(requests.next());
  }
}
