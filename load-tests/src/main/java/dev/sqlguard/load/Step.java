package dev.sqlguard.load;

import java.io.IOException;

/** One or more phases, ready to run. */
interface Step {
  void run(Bench bench) throws IOException, InterruptedException;
}
