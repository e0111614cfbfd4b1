package dev.sqlguard.service.guard;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.sqlguard.v1.Scores;

/** Tells a model's scores from garbage. */
final class Probabilities {
  // Half-precision arithmetic leaves a distribution this far from summing to 1.
  private static final double TOLERANCE = 0.02;

  private Probabilities() {}

  /** Whether every number is from 0 to 1, and each distribution sums to 1. */
  static boolean valid(Scores scores) {
    for (FieldDescriptor field : Scores.getDescriptor().getFields()) {
      Object value = scores.getField(field);
      if (!(value instanceof Message classes ? distribution(classes) : probability(value))) {
        return false;
      }
    }
    return true;
  }

  private static boolean distribution(Message classes) {
    double sum = 0;
    for (Object value : classes.getAllFields().values()) {
      if (!probability(value)) {
        return false;
      }
      sum += (Double) value;
    }
    return Math.abs(sum - 1) <= TOLERANCE;
  }

  private static boolean probability(Object value) {
    return value instanceof Double p && p >= 0 && p <= 1;
  }
}
