package dev.sqlguard.service.guard;

import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.inference.input.Renderer;
import dev.sqlguard.service.config.Policy;

/** Loads the parser and the word lists on another core, while the models load on this one. */
public final class Preload {
  private Preload() {}

  /** Returns at once. A check that comes too early waits only for the classes that it needs. */
  public static void start(Policy policy) {
    Thread thread =
        new Thread(() -> Renderer.render(policy.analyze(Samples.PROBE, Deadline.NONE)), "preload");
    thread.setDaemon(true);
    thread.start();
  }
}
