package dev.sqlguard.service.access;

/** A file of tokens, certificates or keys is unusable. The message never holds a secret. */
public final class CredentialException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  CredentialException(String message) {
    super(message);
  }
}
