package dev.sqlguard.features.sql;

/** What a statement can do besides returning rows. */
public enum Operation {
  INSERT,
  UPDATE,
  DELETE,
  TRUNCATE,
  CREATE,
  ALTER,
  /** Also a dropped column, and the old table under CREATE OR REPLACE. */
  DROP,
  /** GRANT, REVOKE, and any change to users and roles. */
  PRIVILEGE,
  /** SET, or a PRAGMA that changes something. */
  SETTING,
  LOCK,
  /** VACUUM, ANALYZE, REINDEX and the like. */
  MAINTENANCE,
  /** Rows leave for a file, stage, URL or program. */
  EXPORT,
  /** A file of the server is read, loaded or attached. */
  FILE_ACCESS,
  /** Any other known change, such as {@code nextval} or ending another session. */
  SIDE_EFFECT,
  /** Cannot be known: a procedure, dynamic SQL, an unknown function, text that does not parse. */
  UNKNOWN,
  /** Plain BEGIN, COMMIT, ROLLBACK or SAVEPOINT, which change nothing themselves. */
  TRANSACTION,
  /** Later statements run on the database or schema named. */
  USE;

  /** Whether this is, or may be, a change. */
  public boolean writes() {
    return this != TRANSACTION && this != USE;
  }
}
