package dev.sqlguard.features.sql.shape;

import com.google.common.math.LongMath;
import com.google.common.primitives.Longs;
import dev.sqlguard.features.sql.Literal;
import java.util.List;
import java.util.OptionalLong;

/** Arithmetic on upper bounds, in which {@link #NONE} stands for "any number". */
final class Bounds {
  static final long NONE = Long.MAX_VALUE;

  /** The most values that still count as picking out a few records. */
  static final long FEW = 100;

  private Bounds() {}

  static long times(long a, long b) {
    return LongMath.saturatedMultiply(a, b);
  }

  static long plus(long a, long b) {
    return LongMath.saturatedAdd(a, b);
  }

  static OptionalLong optional(long bound) {
    return bound == NONE ? OptionalLong.empty() : OptionalLong.of(bound);
  }

  /** The bound that a LIMIT sets. A negative one means "all" to SQLite. */
  static long limit(List<Value> values) {
    Long count = values.size() == 1 ? Longs.tryParse(values.get(0).text()) : null;
    boolean unbound = count != null && values.get(0).type() == Literal.Type.UNBOUND;
    return count == null || count < 0 || unbound ? NONE : count;
  }
}
