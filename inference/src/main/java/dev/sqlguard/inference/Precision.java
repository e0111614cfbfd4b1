package dev.sqlguard.inference;

import java.util.Locale;

/** The arithmetic of a model's matrix products. */
public enum Precision {
  /** Half precision on a GPU, 8 bits where a CPU gains from them, and otherwise full. */
  AUTO,
  FP32,
  FP16,
  INT8;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
