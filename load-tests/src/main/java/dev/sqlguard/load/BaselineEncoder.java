package dev.sqlguard.load;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Activation;
import ai.djl.nn.core.Linear;
import ai.djl.nn.norm.LayerNorm;
import java.util.List;
import java.util.stream.Stream;

/**
 * A 12 x 768 transformer encoder with random weights, in full precision on the CPU. It has no
 * tokenizer, embedding, mask or head, so a real guard of this size is slower.
 */
final class BaselineEncoder implements AutoCloseable {
  private static final int LAYERS = 12;
  private static final int WIDTH = 768;
  private static final int HEADS = 12;
  private static final int TOKENS = 128;

  private final NDManager manager = NDManager.newBaseManager(Device.cpu(), "PyTorch");
  private final NDArray gain = manager.ones(new Shape(WIDTH));
  private final NDArray shift = manager.zeros(new Shape(WIDTH));
  // Each layer has weights of its own, or they would stay in the processor's cache.
  private final List<Layer> layers = Stream.generate(this::layer).limit(LAYERS).toList();

  private record Dense(NDArray weight, NDArray bias) {
    NDArray of(NDArray input) {
      return Linear.linear(input, weight, bias).singletonOrThrow();
    }
  }

  private record Layer(Dense queryKeyValue, Dense output, Dense up, Dense down) {}

  /** One forward pass over {@code rows} inputs. Passes may run side by side. */
  void pass(int rows) {
    try (NDManager scope = manager.newSubManager()) {
      NDArray state = scope.randomUniform(-1, 1, new Shape(rows, TOKENS, WIDTH));
      for (Layer layer : layers) {
        // Frees a layer's intermediate arrays, so that the next can reuse their memory.
        try (NDManager step = scope.newSubManager()) {
          state.attach(step);
          state = through(layer, state, rows);
          state.attach(scope);
        }
      }
      if (!Float.isFinite(state.sum().getFloat())) {
        throw new IllegalStateException("the baseline's output is not a number");
      }
    }
  }

  private NDArray through(Layer layer, NDArray input, int rows) {
    NDList parts =
        layer
            .queryKeyValue()
            .of(input)
            .reshape(rows, TOKENS, 3 * HEADS, WIDTH / HEADS)
            .swapAxes(1, 2)
            .split(3, 1);
    NDArray attention = parts.get(0).matMul(parts.get(1).swapAxes(2, 3)).muli(0.125f).softmax(-1);
    NDArray mixed = attention.matMul(parts.get(2)).swapAxes(1, 2).reshape(rows, TOKENS, WIDTH);
    NDArray attended = normalised(layer.output().of(mixed).addi(input));
    return normalised(layer.down().of(Activation.gelu(layer.up().of(attended))).addi(attended));
  }

  private NDArray normalised(NDArray input) {
    return LayerNorm.layerNorm(input, new Shape(WIDTH), gain, shift, 1e-5f).singletonOrThrow();
  }

  private Layer layer() {
    return new Layer(
        dense(WIDTH, 3 * WIDTH),
        dense(WIDTH, WIDTH),
        dense(WIDTH, 4 * WIDTH),
        dense(4 * WIDTH, WIDTH));
  }

  private Dense dense(int in, int out) {
    return new Dense(
        manager.randomUniform(-0.03f, 0.03f, new Shape(out, in), DataType.FLOAT32),
        manager.zeros(new Shape(out)));
  }

  @Override
  public void close() {
    manager.close();
  }
}
