package dev.sqlguard.service.cli;

import dev.sqlguard.service.guard.Guard;
import dev.sqlguard.service.guard.Settings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say who answers: this process or a server. A picocli mixin. */
public final class CheckerOptions {
  @Mixin final ModelOptions model = new ModelOptions();

  @Option(
      names = "--target",
      paramLabel = "HOST:PORT",
      description = "Ask a running server instead of loading a model.")
  private @Nullable String target;

  public Checker open() {
    if (target == null) {
      return new LocalChecker(new Guard(model.load(), Settings.DEFAULT));
    }
    if (model.anyGiven()) {
      throw new UsageException(
          "--target cannot go with --models, --device or --rules-only: the server decides those");
    }
    return new RemoteChecker(target);
  }
}
