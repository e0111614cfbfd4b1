package dev.sqlguard.load.drive;

/** One RPC, ready to be sent. */
public interface Call {
  /** Starts it. Once its outcome is in the tally, good or bad, {@code done} runs once. */
  void send(Tally tally, Runnable done);
}
