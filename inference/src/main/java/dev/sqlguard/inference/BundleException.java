package dev.sqlguard.inference;

/** A model bundle is missing or cannot be trusted. The message names it and the cause. */
public final class BundleException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public BundleException(String message) {
    super(message);
  }

  public BundleException(String message, Throwable cause) {
    super(message, cause);
  }
}
