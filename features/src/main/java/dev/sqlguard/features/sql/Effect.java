package dev.sqlguard.features.sql;

import dev.sqlguard.features.lex.Span;
import java.util.Optional;

/**
 * One thing that a statement does, wherever it stands in the statement.
 *
 * @param target the object acted on; for a column, its table
 * @param keyword the SQL words that cause it, in upper case: {@code MERGE}, {@code COPY}
 * @param detail the column, file, function, setting or grantee concerned, or why it is unknown
 */
public record Effect(
    Operation operation,
    ObjectKind kind,
    Optional<Name> target,
    String keyword,
    String detail,
    Span span) {

  /** What the effect acts on. */
  public enum ObjectKind {
    TABLE,
    TEMPORARY_TABLE,
    COLUMN,
    SCHEMA,
    DATABASE,
    VIEW,
    INDEX,
    OTHER
  }
}
