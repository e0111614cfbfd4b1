package dev.sqlguard.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ai.djl.Device;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class WarmUpTest {
  final Tuning gpu = Tuning.forGpu(Precision.FP32);

  Batcher<String, String> warmedBy(Runnable warmUp) {
    return new Batcher<>("test", gpu.batches(), String::length, inputs -> inputs, warmUp);
  }

  @Test
  void everyWorkerWarmsUpOnceOnItsOwnThread() {
    List<String> threads = new CopyOnWriteArrayList<>();
    try (var batcher = warmedBy(() -> threads.add(Thread.currentThread().getName()))) {
      batcher.awaitWarm();
      assertThat(threads).containsExactlyInAnyOrder("test-0", "test-1");
    }
  }

  @Test
  void aFailedWarmUpIsReported() {
    try (var batcher =
        warmedBy(
            () -> {
              throw new UnsatisfiedLinkError("no kernel");
            })) {
      assertThatThrownBy(batcher::awaitWarm).hasRootCauseMessage("no kernel");
    }
  }

  @Test
  void aGpuWarmsFromOneRowToAFullBatchAndACpuNotAtAll() {
    assertThat(gpu.warmUp()).extracting(BatchShape::rows).contains(1);
    assertThat(gpu.warmUp().stream().mapToInt(shape -> shape.rows() * shape.length()).max())
        .hasValue(gpu.batches().tokens());
    assertThat(Tuning.forCpu(Precision.AUTO, 384, "amd64", 2).warmUp()).isEmpty();
  }

  @Test
  void theShapesOfAGpuRunThroughARealModel() throws Exception {
    Torch.configure();
    Bundle bundle = Bundle.allIn(RecordedScoresTest.SHIPPED.resolve("tiny")).get(0);
    try (Encoder encoder = new Encoder(bundle);
        TorchStage stage = new TorchStage(bundle, Device.cpu(), gpu)) {
      stage.awaitWarm();
      for (BatchShape shape : gpu.warmUp()) {
        assertThat(shape.filled(encoder))
            .hasSize(shape.rows())
            .allMatch(row -> row.length() == shape.length());
      }
    }
  }
}
