package dev.sqlguard.features.request;

/** A request that is malformed or past a limit. */
public final class InvalidRequestException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String field;

  public InvalidRequestException(String field, String problem) {
    super(field + ": " + problem);
    this.field = field;
  }

  /** The path of the field at fault, such as {@code action.args.sql}. */
  public String field() {
    return field;
  }
}
