package dev.sqlguard.features.constraint;

import java.util.function.Function;

/** Three-valued logic: only YES and NO are proofs. */
enum Truth {
  NO,
  MAYBE,
  YES;

  static Truth of(boolean value) {
    return value ? YES : NO;
  }

  static Truth maybeIf(boolean value) {
    return value ? MAYBE : NO;
  }

  static <T> Truth any(Iterable<T> items, Function<T, Truth> test) {
    Truth result = NO;
    for (T item : items) {
      result = result.or(test.apply(item));
      if (result == YES) {
        break;
      }
    }
    return result;
  }

  Truth and(Truth other) {
    return compareTo(other) <= 0 ? this : other;
  }

  Truth or(Truth other) {
    return compareTo(other) >= 0 ? this : other;
  }

  Truth not() {
    return this == MAYBE ? MAYBE : of(this == NO);
  }
}
