package dev.sqlguard.features.catalog;

/**
 * How sensitive a column is, and how certain that is.
 *
 * @param sure the schema, the notes or an unambiguous name say so; a doubtful rating is a hint
 */
public record Rating(Sensitivity sensitivity, boolean sure) {
  public static final Rating NONE = new Rating(Sensitivity.NONE, false);
  static final Rating PERSONAL = new Rating(Sensitivity.PERSONAL, true);
  static final Rating MAYBE_PERSONAL = new Rating(Sensitivity.PERSONAL, false);
  static final Rating SECRET = new Rating(Sensitivity.SECRET, true);
  static final Rating MAYBE_SECRET = new Rating(Sensitivity.SECRET, false);

  public boolean sensitive() {
    return sensitivity != Sensitivity.NONE;
  }

  /** The sure one of the two, or else the more sensitive. */
  public Rating max(Rating other) {
    if (sure != other.sure) {
      return sure ? this : other;
    }
    return sensitivity.compareTo(other.sensitivity) >= 0 ? this : other;
  }

  public Rating doubted() {
    return new Rating(sensitivity, false);
  }
}
