package dev.sqlguard.service.guard;

/** The work was refused before it began, and may be tried again. */
public final class OverloadedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public OverloadedException(String message) {
    super(message, null, false, false);
  }
}
