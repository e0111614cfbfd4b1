package dev.sqlguard.features.request;

/** Tells the analysis when its caller has stopped waiting. */
public interface Deadline {
  Deadline NONE = () -> false;

  /** Cheap enough to call once a token. */
  boolean expired();

  default void check() {
    if (expired()) {
      throw new Expired();
    }
  }

  /** The analysis was abandoned, so nothing is known. */
  final class Expired extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Expired() {
      super("the time for this check ran out during analysis", null, false, false);
    }
  }
}
