package dev.sqlguard.inference;

import java.util.Locale;
import java.util.OptionalInt;

/** Where the user wants the models to run. */
public record DeviceChoice(Kind kind, int index) {
  public static final DeviceChoice AUTO = new DeviceChoice(Kind.AUTO, 0);
  public static final DeviceChoice CPU = new DeviceChoice(Kind.CPU, 0);

  /** A sort of device. */
  public enum Kind {
    AUTO,
    CPU,
    GPU
  }

  /** Reads {@code auto}, {@code cpu}, {@code gpu} or {@code gpu:N}. */
  public static DeviceChoice parse(String text) {
    String choice = text.strip().toLowerCase(Locale.ROOT);
    if (choice.matches("gpu:\\d{1,3}")) {
      return new DeviceChoice(Kind.GPU, Integer.parseInt(choice.substring("gpu:".length())));
    }
    return switch (choice) {
      case "auto" -> AUTO;
      case "cpu" -> CPU;
      case "gpu" -> new DeviceChoice(Kind.GPU, 0);
      default -> throw new IllegalArgumentException("expected auto, cpu, gpu or gpu:N");
    };
  }

  /** The GPU to use out of {@code available}; empty for the CPU. */
  OptionalInt gpu(int available) {
    if (kind == Kind.GPU && index >= available) {
      throw new DeviceException(
          "gpu:%d was asked for, but PyTorch sees %d GPUs. Use --device cpu, or see docs/models.md."
              .formatted(index, available));
    }
    return kind == Kind.CPU || available == 0 ? OptionalInt.empty() : OptionalInt.of(index);
  }
}
