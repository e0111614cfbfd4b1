package dev.sqlguard.service.eval;

import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.function.Predicate;

/** So many out of so many, with a Wilson 95% interval. */
record Rate(long count, long total) {
  private static final double Z = 1.959964;

  static <T> Rate of(List<T> all, Predicate<T> among, Predicate<T> counted) {
    return new Rate(
        all.stream().filter(among.and(counted)).count(), all.stream().filter(among).count());
  }

  OptionalDouble share() {
    return total == 0 ? OptionalDouble.empty() : OptionalDouble.of((double) count / total);
  }

  double low() {
    return count == 0 ? 0 : bound(-Z);
  }

  double high() {
    return count == total ? 1 : bound(Z);
  }

  private double bound(double z) {
    double spread = Math.sqrt((double) count * (total - count) / total + z * z / 4);
    return (count + z * z / 2 + z * spread) / (total + z * z);
  }

  String percent() {
    return total == 0 ? "-" : percent((double) count / total);
  }

  static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }

  String fraction() {
    return count + "/" + total;
  }

  String interval() {
    return String.format(Locale.ROOT, "%.1f-%.1f", 100 * low(), 100 * high());
  }
}
