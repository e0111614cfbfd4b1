package dev.sqlguard.features.doubt;

/** One thing that must be shown before an action is allowed without the model. */
interface Doubt {
  /** Adds a reason for each way in which it is not shown. */
  void raise(Subject subject, Reasons reasons);
}
