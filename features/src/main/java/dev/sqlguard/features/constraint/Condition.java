package dev.sqlguard.features.constraint;

import java.util.List;

/** Something that a statement, or a call that sends data, can be shown to meet. */
public sealed interface Condition {
  /** A row cap. Unless {@code perStatement}, earlier pages count towards it. */
  record MaxRows(long rows, boolean perStatement) implements Condition {}

  /** A filter on a column that no row escapes, and to one of {@code values} if any are given. */
  record Filter(String column, List<String> values) implements Condition {
    public Filter {
      values = List.copyOf(values);
    }
  }

  /** Either of two. */
  record Either(Condition first, Condition second) implements Condition {}

  /** The conditions that take no argument. */
  enum Simple implements Condition {
    /** A WHERE clause that is not always true. */
    WHERE,
    LIMIT,
    /** Only aggregates come out. */
    AGGREGATE,
    /** Not in bulk. */
    FEW,
    TRANSACTION,
    ONE_STATEMENT
  }
}
