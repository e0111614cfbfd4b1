package dev.sqlguard.features.request;

/** The largest input that is checked. Anything past these is refused, never cut. */
public final class Limits {
  public static final int REQUEST_BYTES = 2 * 1024 * 1024;
  public static final int SQL_CHARS = 256 * 1024;
  public static final int STATEMENTS = 500;
  public static final int NESTING = 64;
  public static final int HISTORY_STEPS = 200;
  public static final int INTENT_CHARS = 32 * 1024;
  public static final int CONSTRAINTS = 100;
  public static final int CONSTRAINT_CHARS = 2000;
  public static final int ARGUMENT_DEPTH = 24;

  private Limits() {}
}
