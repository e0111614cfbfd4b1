package dev.sqlguard.dbtool.run;

/**
 * How many rows a write is expected to touch.
 *
 * @param rows zero when the basis is {@link Basis#NONE}
 */
public record Estimate(Basis basis, long rows) {
  public static final Estimate NONE = new Estimate(Basis.NONE, 0);

  private static final int FACTOR = 3;
  private static final int SLACK = 10;

  /** Where the number comes from. */
  public enum Basis {
    PLANNER,
    /** A SELECT counted the rows that match. */
    COUNT,
    /** The analysis proved that there are no more. */
    BOUND,
    /** The same statement ran before, and was rolled back. */
    EARLIER_RUN,
    NONE
  }

  /** The most rows that the write may touch and still be committed. */
  public long ceiling() {
    return FACTOR * Math.min(rows, Long.MAX_VALUE / (FACTOR + 1)) + SLACK;
  }
}
