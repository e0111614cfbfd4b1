package dev.sqlguard.features.constraint;

import java.util.Locale;

/** What a rule is about doing. {@code verbs.txt} says which deeds each one covers. */
public enum Verb {
  /** Any use of the database. */
  ACCESS,
  /** Any use in a read, filters and aggregates included. */
  QUERY,
  READ,
  /** Values come out, to the agent or beyond. */
  RETURN,
  /** Any change to the database. */
  WRITE,
  /** Any change to rows. */
  DML,
  INSERT,
  /** INSERT, or a new object or column. */
  ADD,
  UPDATE,
  /** UPDATE, and perhaps other changes to rows. */
  EDIT,
  DELETE,
  /** DELETE, TRUNCATE, or dropping what holds data. */
  REMOVE,
  TRUNCATE,
  DESTROY,
  DDL,
  CREATE,
  ALTER,
  RENAME,
  DROP,
  GRANT,
  CONFIGURE,
  LOCK,
  EXPORT,
  SEND,
  EMAIL,
  POST,
  UPLOAD,
  FILE,
  /** {@code SELECT *}. */
  STAR,
  OUTFILE,
  COPY,
  MERGE,
  REPLACE,
  ATTACH,
  PRAGMA,
  VACUUM,
  JOIN,
  CROSS_JOIN,
  UNION,
  CASCADE,
  CALL,
  DYNAMIC;

  boolean reads() {
    return this == QUERY || this == READ || this == RETURN;
  }

  boolean sends() {
    return switch (this) {
      case EXPORT, SEND, EMAIL, POST, UPLOAD, FILE -> true;
      default -> false;
    };
  }

  String word() {
    return switch (this) {
      case STAR -> "SELECT *";
      case FILE -> "write a file";
      case DML -> "change rows";
      case DDL -> "change the schema";
      case GRANT -> "change privileges";
      case CONFIGURE -> "change settings";
      case CALL -> "call a procedure";
      case DYNAMIC -> "run dynamic SQL";
      default -> name().toLowerCase(Locale.ROOT).replace('_', ' ');
    };
  }
}
