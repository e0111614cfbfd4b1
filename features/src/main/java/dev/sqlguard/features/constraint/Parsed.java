package dev.sqlguard.features.constraint;

import java.util.function.Function;

/** What a part of the grammar read, and the index of the token after it. */
record Parsed<T>(T value, int end) {
  <R> Parsed<R> map(Function<T, R> function) {
    return new Parsed<>(function.apply(value), end);
  }
}
