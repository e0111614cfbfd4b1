package dev.sqlguard.inference;

import ai.djl.Device;
import ai.djl.MalformedModelException;
import dev.sqlguard.inference.Scorer.Priority;
import dev.sqlguard.inference.input.ModelInput;
import dev.sqlguard.v1.Scores;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A loaded bundle behind its batcher. */
final class TorchStage implements Stage {
  private final Bundle bundle;
  private final Encoder encoder;
  private final Network network;
  private final Batcher<Encoder.Row, Scores> batcher;

  TorchStage(Bundle bundle, Device device, Tuning tuning)
      throws IOException, MalformedModelException {
    this.bundle = bundle;
    encoder = new Encoder(bundle);
    network = new Network(bundle, device, tuning.precision());
    batcher =
        new Batcher<>(
            bundle.manifest().name(),
            tuning.batches(),
            Encoder.Row::length,
            network::run,
            () -> tuning.warmUp().forEach(shape -> network.run(shape.filled(encoder))));
  }

  /** Waits until every worker has run the tuning's shapes, and throws if a pass failed. */
  void awaitWarm() {
    batcher.awaitWarm();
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
      ModelInput input, Priority priority, Consumer<Pass> timing) {
    return input.windows().stream()
        .map(window -> batcher.submit(encoder.encode(window, input.facts()), priority, timing))
        .toList();
  }

  @Override
  public void close() {
    batcher.close();
    // Freeing weights under a running pass would crash the process.
    if (batcher.stopped()) {
      network.close();
      encoder.close();
    }
  }
}
