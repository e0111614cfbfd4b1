package dev.sqlguard.load.jmh;

import com.google.common.collect.Iterators;
import dev.sqlguard.inference.BarePasses;
import dev.sqlguard.inference.DeviceChoice;
import dev.sqlguard.inference.Precision;
import dev.sqlguard.inference.input.ModelInput;
import dev.sqlguard.inference.input.Renderer;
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
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The mean time to tokenize one window, as serving does with its word cache, and to score one. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 3, time = 2)
@Measurement(iterations = 5, time = 2)
@SuppressWarnings("NullAway.Init") // JMH fills the fields and calls load.
public class ModelBenchmark {
  /** A folder in models/bundles, or an absolute path. */
  @Param({"tiny", "large"})
  public String bundle;

  @Param("AUTO")
  public Precision precision;

  private BarePasses model;
  private Iterator<ModelInput> rendered = Collections.emptyIterator();
  private Iterator<BarePasses.Batch> encoded = Collections.emptyIterator();

  @Setup
  public void load(Inputs inputs) throws IOException {
    model =
        new BarePasses(
            Inputs.HOME.resolve("models/bundles").resolve(bundle), DeviceChoice.CPU, precision);
    List<ModelInput> all =
        inputs.read().stream().map(Inputs::analyze).map(Renderer::render).toList();
    rendered = Iterators.cycle(all);
    encoded = Iterators.cycle(all.stream().map(input -> model.encode(0, input)).toList());
  }

  @TearDown
  public void close() {
    model.close();
  }

  @Benchmark
  public BarePasses.Batch tokenizer() {
    return model.encode(0, rendered.next());
  }

  @Benchmark
  public void forwardPass() {
    encoded.next().pass().run();
  }
}
