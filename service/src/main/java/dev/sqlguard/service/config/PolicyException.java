package dev.sqlguard.service.config;

/** A policy file cannot be used. The message names the file and, where there is one, the line. */
public final class PolicyException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  PolicyException(String message) {
    super(message);
  }
}
