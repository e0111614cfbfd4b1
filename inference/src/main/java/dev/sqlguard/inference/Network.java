package dev.sqlguard.inference;

import ai.djl.Device;
import ai.djl.MalformedModelException;
import ai.djl.Model;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.Shape;
import ai.djl.pytorch.engine.PtSymbolBlock;
import ai.djl.pytorch.jni.IValue;
import ai.djl.pytorch.jni.IValueUtils;
import ai.djl.training.ParameterStore;
import dev.sqlguard.v1.Scores;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A bundle's TorchScript module. Passes may run side by side on its one copy of the weights. */
final class Network implements AutoCloseable {
  private final Model model;
  private final int factCount;

  Network(Bundle bundle, Device device, Precision precision)
      throws IOException, MalformedModelException {
    factCount = bundle.manifest().facts().size();
    model = Model.newInstance(bundle.manifest().name(), device, Torch.ENGINE);
    model.load(bundle.folder(), Bundle.WEIGHTS, Map.of("mapLocation", "true"));
    try (IValue name = IValue.from(precision.toString())) {
      IValueUtils.runMethod((PtSymbolBlock) model.getBlock(), "prepare", name).close();
    }
  }

  /** One forward pass. Rows are padded with id 0, which the module masks. */
  List<Scores> run(List<Encoder.Row> rows) {
    int width = rows.stream().mapToInt(Encoder.Row::length).max().orElseThrow();
    long[] ids = new long[rows.size() * width];
    long[] tags = new long[ids.length];
    float[] facts = new float[rows.size() * factCount];
    for (int r = 0; r < rows.size(); r++) {
      Encoder.Row row = rows.get(r);
      for (int i = 0; i < row.length(); i++) {
        ids[r * width + i] = row.ids().get(i);
        tags[r * width + i] = row.tags().get(i);
      }
      for (int place : row.facts()) {
        facts[r * factCount + place] = 1;
      }
    }
    try (NDManager scope = model.getNDManager().newSubManager()) {
      Shape shape = new Shape(rows.size(), width);
      NDList inputs =
          new NDList(
              scope.create(ids, shape),
              scope.create(tags, shape),
              scope.create(facts, new Shape(rows.size(), factCount)));
      float[] outputs =
          model
              .getBlock()
              .forward(new ParameterStore(scope, false), inputs, false)
              .singletonOrThrow()
              .toFloatArray();
      return IntStream.range(0, rows.size())
          .mapToObj(r -> Heads.scores(outputs, r * Heads.OUTPUTS.size()))
          .toList();
    }
  }

  @Override
  public void close() {
    model.close();
  }
}
