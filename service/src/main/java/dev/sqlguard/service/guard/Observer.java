package dev.sqlguard.service.guard;

/** Hears how the checks of one call end, before their caller does. It must be quick. */
public interface Observer {
  Observer NONE = new Observer() {};

  /** The id of the trace that the call belongs to, or empty. */
  default String traceId() {
    return "";
  }

  default void answered(Decision decision) {}

  default void failed(Throwable failure) {}
}
