package dev.sqlguard.service.cli;

import dev.sqlguard.service.config.Policy;
import dev.sqlguard.service.guard.Guard;
import dev.sqlguard.service.guard.Settings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say who answers: this process or a server. A picocli mixin. */
public final class CheckerOptions {
  @Mixin final ModelOptions model = new ModelOptions();
  @Mixin final PolicyOptions policy = new PolicyOptions();

  @Option(
      names = "--target",
      paramLabel = "HOST:PORT",
      description = "Ask a running server instead of loading a model.")
  private @Nullable String target;

  public Checker open() {
    if (target == null) {
      // First, so that a fault in the file is told before the model has loaded.
      Policy loaded = policy.load();
      return new LocalChecker(new Guard(model.load(), Settings.DEFAULT, loaded));
    }
    if (model.anyGiven() || policy.given()) {
      throw new UsageException(
          "--target cannot go with --policy, --models, --device or --rules-only:"
              + " the server decides those");
    }
    return new RemoteChecker(target);
  }
}
