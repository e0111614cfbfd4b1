package dev.sqlguard.load.drive;

import java.util.concurrent.locks.LockSupport;

/** Time in nanoseconds from any origin. */
public interface Clock {
  Clock SYSTEM =
      new Clock() {
        @Override
        public long now() {
          return System.nanoTime();
        }

        @Override
        public void sleepUntil(long time) {
          // No spinning: the server needs the core.
          for (long left = time - now(); left > 0; left = time - now()) {
            LockSupport.parkNanos(left);
          }
        }
      };

  long now();

  void sleepUntil(long time);

  default double secondsSince(long start) {
    return (now() - start) / 1e9;
  }
}
