package dev.sqlguard.inference;

import ai.djl.Device;
import ai.djl.MalformedModelException;
import com.google.common.base.Throwables;
import dev.sqlguard.inference.input.ModelInput;
import dev.sqlguard.inference.input.Tag;
import dev.sqlguard.inference.input.Word;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads model bundles. */
public final class Models {
  private static final Logger LOG = LoggerFactory.getLogger(Models.class);
  private static final ModelInput WARM_UP =
      new ModelInput(
          Collections.nCopies(2, Collections.nCopies(16, new Word("select", Set.of(Tag.ACTION)))),
          Set.of(),
          true);

  private Models() {}

  /**
   * Loads the bundle in {@code folder}, or those in its subfolders as a cascade, and warms them up.
   *
   * @throws BundleException if there is none, or one of them is unusable
   * @throws DeviceException if the device asked for is not there, or lacks the precision
   */
  public static Scorer load(Path folder, DeviceChoice choice, Precision precision) {
    Torch.configure();
    // The checksums take about as long as the engine's start, and need nothing from it.
    CompletableFuture<List<Bundle>> checked =
        CompletableFuture.supplyAsync(() -> Bundle.allIn(folder));
    Device device = startEngine(choice);
    List<Bundle> bundles = await(checked);
    List<Stage> stages = new ArrayList<>();
    List<String> loaded = new ArrayList<>();
    for (Bundle bundle : bundles) {
      Tuning tuning = tuning(bundle, device, precision);
      try {
        TorchStage stage = new TorchStage(bundle, device, tuning);
        loaded.add(stage.label() + " (" + tuning.precision() + ")");
        stages.add(stage);
        stage.awaitWarm();
        stage.submit(WARM_UP, Scorer.Priority.SINGLE, pass -> {}).forEach(CompletableFuture::join);
      } catch (IOException | MalformedModelException | RuntimeException | LinkageError e) {
        stages.forEach(Stage::close);
        throw new BundleException("the model bundle " + bundle.folder() + " does not run: " + e, e);
      }
    }
    LOG.info(
        "{} on {}",
        String.join(", ", loaded),
        device.isGpu() ? "gpu:" + device.getDeviceId() : "cpu");
    return new Cascade(stages);
  }

  /** As above, in the precision that suits the device. */
  public static Scorer load(Path folder, DeviceChoice choice) {
    return load(folder, choice, Precision.AUTO);
  }

  static Tuning tuning(Bundle bundle, Device device, Precision wanted) {
    return device.isGpu()
        ? Tuning.forGpu(wanted)
        : Tuning.forCpu(
            wanted,
            bundle.manifest().size().width(),
            System.getProperty("os.arch"),
            Runtime.getRuntime().availableProcessors());
  }

  private static List<Bundle> await(CompletableFuture<List<Bundle>> checked) {
    try {
      return checked.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof BundleException refusal) {
        throw refusal;
      }
      throw e;
    }
  }

  private static Device startEngine(DeviceChoice choice) {
    try {
      return Torch.device(choice);
    } catch (DeviceException e) {
      throw e;
    } catch (RuntimeException | LinkageError e) {
      throw new BundleException(
          "PyTorch's native library does not load: " + Throwables.getRootCause(e), e);
    }
  }
}
