package dev.sqlguard.service.guard;

/** A decision could not be recorded, so it is not given. The message is for the caller. */
public final class AuditException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public AuditException(String reason) {
    super("the audit log cannot be written (" + reason + "), so no verdict is given");
  }
}
