package dev.sqlguard.inference;

import java.time.Duration;
import java.util.List;

/**
 * How one bundle is run on one kind of device.
 *
 * @param warmUp the batches that every worker runs before its first request
 */
record Tuning(Precision precision, BatchLimits batches, List<BatchShape> warmUp) {
  // Narrower products are too quick to repay the rounding of their inputs.
  private static final int LEAST_INT8_WIDTH = 256;
  // On a CPU a larger batch gains little, and keeps a single check waiting.
  private static final int CPU_BATCH_TOKENS = 320;
  // Longer than one analysis. A small model's pass is mostly overhead, which a batch shares.
  private static final Duration CPU_BULK_LULL = Duration.ofMillis(4);
  // A GPU pass costs much the same whatever its size, so padding and a short wait are cheap.
  private static final BatchLimits GPU =
      new BatchLimits(2, 16_384, 4, Duration.ofMillis(2), Duration.ZERO);
  // CUDA makes handles for each thread, and loads a kernel when a shape first needs it. Kernels
  // differ by size and by alignment, hence the odd lengths. A full batch reserves the memory.
  private static final List<BatchShape> GPU_WARM_UP =
      List.of(
          new BatchShape(128, 128),
          new BatchShape(1, 23),
          new BatchShape(1, 48),
          new BatchShape(1, 90),
          new BatchShape(1, 157),
          new BatchShape(1, 300),
          new BatchShape(2, 61),
          new BatchShape(4, 100),
          new BatchShape(8, 75),
          new BatchShape(16, 142),
          new BatchShape(48, 111));

  static Tuning forGpu(Precision wanted) {
    if (wanted == Precision.INT8) {
      throw new DeviceException("int8 runs on a CPU only. On a GPU use --precision fp16 or fp32.");
    }
    return new Tuning(wanted == Precision.AUTO ? Precision.FP16 : wanted, GPU, GPU_WARM_UP);
  }

  static Tuning forCpu(Precision wanted, int width, String architecture, int cores) {
    boolean hasInt8 = architecture.equals("amd64") || architecture.equals("x86_64");
    if (wanted == Precision.INT8 && !hasInt8) {
      throw new DeviceException("int8 needs an x86-64 processor. Use --precision fp32.");
    }
    Precision best = hasInt8 && width >= LEAST_INT8_WIDTH ? Precision.INT8 : Precision.FP32;
    Precision precision = wanted == Precision.AUTO ? best : wanted;
    // Inputs are rounded together, so in a batch one request could move another's scores.
    int tokens = precision == Precision.INT8 ? 0 : CPU_BATCH_TOKENS;
    return new Tuning(
        precision, new BatchLimits(cores, tokens, 1.25, Duration.ZERO, CPU_BULK_LULL), List.of());
  }
}
