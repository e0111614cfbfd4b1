package dev.sqlguard.service.cli;

import dev.sqlguard.inference.BundleException;
import dev.sqlguard.inference.DeviceChoice;
import dev.sqlguard.inference.Models;
import dev.sqlguard.inference.Precision;
import dev.sqlguard.inference.Scorer;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Option;

/** The options that choose a model. A picocli mixin. */
public final class ModelOptions {
  private static final Logger LOG = LoggerFactory.getLogger(ModelOptions.class);

  @Option(
      names = "--models",
      paramLabel = "DIR",
      description = "A model bundle, or a folder of them. Default: the shipped ones.")
  private @Nullable Path models;

  @Option(
      names = "--device",
      paramLabel = "DEVICE",
      description = "auto (the default), cpu, gpu or gpu:N.")
  private @Nullable String device;

  @Option(
      names = "--precision",
      paramLabel = "KIND",
      description = "The models' arithmetic: auto (the default), fp32, fp16 or int8.")
  private Precision precision = Precision.AUTO;

  @Option(names = "--rules-only", description = "Load no model; answer by the strict rules.")
  private boolean rulesOnly;

  /** Loads the model. Empty when none is wanted or, after a warning, when none is usable. */
  public Optional<Scorer> load() {
    if (rulesOnly) {
      return Optional.empty();
    }
    Path shipped = Path.of(System.getProperty("sqlguard.home", "."), "models", "bundles");
    try {
      return Optional.of(Models.load(models == null ? shipped : models, device(), precision));
    } catch (BundleException e) {
      LOG.warn("no usable model, so strict rules will answer: {}", e.getMessage());
      return Optional.empty();
    }
  }

  boolean wanted() {
    return !rulesOnly;
  }

  boolean anyGiven() {
    return models != null || device != null || precision != Precision.AUTO || rulesOnly;
  }

  private DeviceChoice device() {
    try {
      return device == null ? DeviceChoice.AUTO : DeviceChoice.parse(device);
    } catch (IllegalArgumentException e) {
      throw new UsageException("--device " + device + ": " + e.getMessage(), e);
    }
  }
}
