package dev.sqlguard.service.guard;

import dev.sqlguard.service.access.Identity;

/**
 * Where a check came from.
 *
 * @param rpc the method's name; empty in a local check
 * @param callId shared by the checks of one batch or plan; empty in a local check
 */
public record Caller(String rpc, String callId, Identity identity, Observer observer) {
  /** A command of this process. */
  public static final Caller LOCAL = new Caller("", "", Identity.UNKNOWN, Observer.NONE);
}
