package dev.sqlguard.features.constraint;

import dev.sqlguard.features.lex.Span;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * How the action stands with one constraint.
 *
 * @param reason for a person: what breaks it, or which words were not understood
 * @param arg the path of the argument that {@code span} lies in, or empty
 * @param limitToFit the LIMIT that would keep the constraint, where one would
 */
public record Ruling(
    String constraint,
    Status status,
    String reason,
    String arg,
    Optional<Span> span,
    OptionalLong limitToFit) {

  static Ruling of(String constraint, Status status, String reason) {
    return new Ruling(constraint, status, reason, "", Optional.empty(), OptionalLong.empty());
  }

  /** The outcome. */
  public enum Status {
    /** Compiled, and proved kept or out of scope. */
    KEPT,
    /** Compiled, and proved broken. */
    BROKEN,
    /** Compiled, and it calls for a human's approval of this action. */
    NEEDS_APPROVAL,
    /** Compiled, but this action can be shown neither to keep nor to break it. */
    UNDECIDED,
    /** Not all of it was understood. */
    UNCOMPILED
  }
}
