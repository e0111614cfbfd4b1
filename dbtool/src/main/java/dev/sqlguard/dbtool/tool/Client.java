package dev.sqlguard.dbtool.tool;

/** The other end of one tool call, and the person behind it. */
public interface Client {
  /** How a question ended. Only the first is a yes. */
  enum Answer {
    APPROVED,
    DECLINED,
    DISMISSED,
    TIMED_OUT,
    FAILED
  }

  /** Whether the call has been withdrawn. */
  boolean cancelled();

  /** Whether it can put a question to a person. */
  boolean canAsk();

  /** Shows plain text to the person, and waits for a yes or no. */
  Answer ask(String question);
}
