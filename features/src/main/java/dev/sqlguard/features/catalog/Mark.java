package dev.sqlguard.features.catalog;

import dev.sqlguard.features.text.NamePattern;
import dev.sqlguard.features.text.Words;

/** The operator's word on how sensitive some columns are. It outranks names, comments and notes. */
public record Mark(NamePattern table, NamePattern column, Sensitivity sensitivity) {
  public static Mark of(String table, String column, Sensitivity sensitivity) {
    return new Mark(
        new NamePattern(Words.fold(table)), new NamePattern(Words.fold(column)), sensitivity);
  }

  Rating rating() {
    return new Rating(sensitivity, sensitivity != Sensitivity.NONE);
  }

  boolean ofAnyTable() {
    return table.spelled() == 0;
  }
}
