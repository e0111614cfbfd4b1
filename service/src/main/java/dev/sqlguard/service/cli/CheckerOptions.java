package dev.sqlguard.service.cli;

import dev.sqlguard.service.config.Policy;
import dev.sqlguard.service.guard.Guard;
import dev.sqlguard.service.guard.Oversight;
import dev.sqlguard.service.guard.Preload;
import dev.sqlguard.service.guard.Settings;
import picocli.CommandLine.Mixin;

/** The options that say who answers: this process or a server. A picocli mixin. */
public final class CheckerOptions {
  @Mixin final ModelOptions model = new ModelOptions();
  @Mixin final PolicyOptions policy = new PolicyOptions();
  @Mixin final AuditOptions audit = new AuditOptions();
  @Mixin final TargetOptions target = new TargetOptions();

  /** The policy that this process applies: none when a server answers. */
  public Policy policy() {
    return target.given() ? Policy.NONE : policy.load();
  }

  public Checker open() {
    if (!target.given()) {
      // First, so that a fault in the file is told before the model has loaded.
      Policy loaded = policy.load();
      Oversight oversight = new Oversight(false, audit.open());
      if (model.wanted()) {
        Preload.start(loaded);
      }
      return new LocalChecker(new Guard(model.load(), Settings.DEFAULT, loaded, oversight));
    }
    if (model.anyGiven() || policy.given() || audit.given()) {
      throw new UsageException(
          "--target cannot go with --policy, --audit-log, --models, --device, --precision or"
              + " --rules-only: the server decides those");
    }
    return target.open();
  }
}
