package dev.sqlguard.service.cli;

import dev.sqlguard.service.config.Policy;
import dev.sqlguard.service.config.PolicyException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that names a policy file. A picocli mixin. */
public final class PolicyOptions {
  @Option(
      names = "--policy",
      paramLabel = "FILE",
      description = "A YAML policy file, which outranks each request's context.")
  private @Nullable Path file;

  /** Reads the policy, or gives {@link Policy#NONE} when no file was named. */
  public Policy load() {
    try {
      return file == null ? Policy.NONE : Policy.load(file);
    } catch (PolicyException e) {
      throw new UsageException(String.valueOf(e.getMessage()), e);
    }
  }

  public boolean given() {
    return file != null;
  }
}
