package dev.sqlguard.inference;

import ai.djl.Device;
import ai.djl.engine.Engine;
import java.util.OptionalInt;

/** Starts DJL's PyTorch engine. Nothing else may touch DJL before {@link #configure} has run. */
final class Torch {
  static final String ENGINE = "PyTorch";

  private Torch() {}

  static void configure() {
    // Without these two, DJL calls the cloud metadata address and reports its use.
    System.setProperty("OPT_OUT_TRACKING", "true");
    System.setProperty("ai.djl.offline", "true");
    // The tokenizer's CUDA build would have to be downloaded.
    System.setProperty("RUST_FLAVOR", "cpu");
    // Passes run side by side, one to a core, which beats splitting each across cores.
    System.getProperties().putIfAbsent("ai.djl.pytorch.num_threads", "1");
    System.getProperties().putIfAbsent("ai.djl.pytorch.num_interop_threads", "1");
    // The optimiser stalls on each new input shape and gains nothing here.
    System.getProperties().putIfAbsent("ai.djl.pytorch.graph_optimizer", "false");
  }

  static Device device(DeviceChoice choice) {
    OptionalInt gpu = choice.gpu(Engine.getEngine(ENGINE).getGpuCount());
    return gpu.isPresent() ? Device.gpu(gpu.getAsInt()) : Device.cpu();
  }
}
