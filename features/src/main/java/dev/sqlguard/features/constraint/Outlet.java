package dev.sqlguard.features.constraint;

/** Somewhere that data may go. */
public record Outlet(Kind kind, String name) {
  /** How the place is given. */
  public enum Kind {
    /** A mail address, domain, URL, path or channel, with all that lies under it. */
    ADDRESS,
    FILE,
    MAIL,
    MESSAGE,
    UPLOAD,
    /** Any export. */
    EXPORT,
    /** A product that the tool or the destination names: Slack, S3. */
    SERVICE,
    EXTERNAL,
    INTERNAL,
    /** Described in words that no analysis can check: "the auditors". */
    DESCRIBED
  }
}
