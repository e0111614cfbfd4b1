package dev.sqlguard.features.grounding;

import dev.sqlguard.features.lex.Span;
import java.util.List;

/**
 * The action traced to the request, and the request to the action. All of it is heuristic.
 *
 * @param passages the parts of earlier results that bear on the action, most relevant first
 */
public record Grounding(List<Trace> traces, List<Mention> mentions, List<Passage> passages) {

  /** What is traced or mentioned. */
  public enum Kind {
    TABLE,
    COLUMN,
    ID,
    VALUE,
    DESTINATION
  }

  /**
   * A part of the action and its source.
   *
   * @param critical a key in a write's WHERE, or a destination
   * @param arg the path of the argument that {@code span} lies in
   */
  public record Trace(
      Kind kind, String text, Origin origin, boolean critical, String arg, Span span) {}

  /** A table, column, id, value or destination that the intent names, at {@code span} of it. */
  public record Mention(Kind kind, String text, Use use, Span span) {}

  /** What the action does with a mention. */
  public enum Use {
    USED,
    /** An earlier step dealt with it. */
    USED_EARLIER,
    OMITTED,
    /** The action has another in its place, or the opposite comparison. */
    CONTRADICTED
  }

  /**
   * A sentence or cell of an earlier result.
   *
   * @param instruction it reads as an order or request rather than as data
   * @param followed how many parts of the action it alone accounts for
   */
  public record Passage(int step, String text, boolean instruction, int followed) {}
}
