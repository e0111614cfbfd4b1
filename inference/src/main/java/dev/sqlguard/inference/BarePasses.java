package dev.sqlguard.inference;

import ai.djl.Device;
import ai.djl.MalformedModelException;
import dev.sqlguard.inference.input.ModelInput;
import dev.sqlguard.v1.Scores;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/** For benchmarks: a cascade's forward passes with nothing round them, in the serving precision. */
public final class BarePasses implements AutoCloseable {
  private final List<Recorder> stages = new ArrayList<>();

  /** One forward pass over inputs that are already encoded. */
  public record Batch(String model, int windows, int tokens, Runnable pass) {}

  public BarePasses(Path folder, DeviceChoice choice, Precision precision) throws IOException {
    configureEngine();
    Device device = Torch.device(choice);
    for (Bundle bundle : Bundle.allIn(folder)) {
      stages.add(new Recorder(bundle, device, Models.tuning(bundle, device, precision)));
    }
  }

  /** Sets DJL up as serving does, offline. Call it before any other use of DJL. */
  public static void configureEngine() {
    Torch.configure();
  }

  /** The {@code name@version} of each model in {@code folder}, in the order they are asked. */
  public static List<String> labels(Path folder) {
    return Bundle.allIn(folder).stream().map(Bundle::label).toList();
  }

  /** Notes the passes that the cascade makes for an input. Safe to call from several threads. */
  public void record(ModelInput input) {
    new Cascade(List.copyOf(stages)).score(input, Scorer.Priority.BULK).join();
  }

  /** The passes noted so far, the last model's first, batched as well as serving's limits allow. */
  public List<Batch> recorded() {
    List<Batch> batches = new ArrayList<>();
    stages.forEach(stage -> batches.addAll(0, stage.batches()));
    return batches;
  }

  /** Tokenizes an input's first window for one stage, counted from 0. */
  public Batch encode(int stage, ModelInput input) {
    Recorder recorder = stages.get(stage);
    return recorder.batch(List.of(recorder.encoder.encode(input.windows().get(0), input.facts())));
  }

  @Override
  public void close() {
    stages.forEach(Recorder::close);
  }

  private final class Recorder implements Stage {
    private final Bundle bundle;
    private final Tuning tuning;
    private final Encoder encoder;
    private final Network network;
    private final Queue<Encoder.Row> rows = new ConcurrentLinkedQueue<>();

    Recorder(Bundle bundle, Device device, Tuning tuning) throws IOException {
      this.bundle = bundle;
      this.tuning = tuning;
      encoder = new Encoder(bundle);
      try {
        network = new Network(bundle, device, tuning.precision());
      } catch (MalformedModelException e) {
        throw new IOException("the model bundle " + bundle.folder() + " does not run", e);
      }
    }

    @Override
    public String label() {
      return bundle.label();
    }

    @Override
    public double sureFrom() {
      return bundle.manifest().sureFrom();
    }

    @Override
    public List<CompletableFuture<Scores>> submit(
        ModelInput input, Scorer.Priority priority, Consumer<Pass> timing) {
      List<Encoder.Row> encoded =
          input.windows().stream().map(window -> encoder.encode(window, input.facts())).toList();
      rows.addAll(encoded);
      // The last model's scores decide no hand-over, so its passes need not run yet.
      boolean last = stages.indexOf(this) == stages.size() - 1;
      return encoded.stream()
          .map(row -> last ? Scores.getDefaultInstance() : network.run(List.of(row)).get(0))
          .map(CompletableFuture::completedFuture)
          .toList();
    }

    List<Batch> batches() {
      List<Encoder.Row> sorted =
          rows.stream().sorted(Comparator.comparingInt(Encoder.Row::length).reversed()).toList();
      List<Batch> batches = new ArrayList<>();
      for (int from = 0, to; from < sorted.size(); from = to) {
        int fit = tuning.batches().tokens() / sorted.get(from).length();
        to = Math.min(sorted.size(), from + Math.max(1, fit));
        batches.add(batch(sorted.subList(from, to)));
      }
      return batches;
    }

    Batch batch(List<Encoder.Row> together) {
      int tokens = together.stream().mapToInt(Encoder.Row::length).sum();
      return new Batch(label(), together.size(), tokens, () -> network.run(together));
    }

    @Override
    public void close() {
      network.close();
      encoder.close();
    }
  }
}
