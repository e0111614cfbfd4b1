package dev.sqlguard.features.constraint;

/**
 * Something that a rule is about. It is resolved against the schema and the action when judged.
 *
 * @param name words, an identifier ({@code orders.total}) or a pattern ({@code tmp_*})
 * @param owner whose it is, as in "customers' email"; or empty
 * @param exact it is a name from a typed rule, so a similar one is another
 */
public record Target(Kind kind, String name, String owner, boolean exact) {
  Target(Kind kind, String name, String owner) {
    this(kind, name, owner, false);
  }

  /** What the name stands for. */
  public enum Kind {
    /** Ordinary words, which may mean a table, a column, a schema, a database or a role. */
    WORDS,
    /** The same, but spelled as the schema spells it. */
    IDENTIFIER,
    TABLE,
    COLUMN,
    SCHEMA,
    DATABASE,
    /** "Customer data": the values of a table, and perhaps of those round it. */
    DATA,
    /** A class of {@code data-classes.txt}: personal, secret, contact, email and so on. */
    CLASS,
    /** Every object of one {@code Effect.ObjectKind}. */
    OBJECTS,
    /** The database's own catalog. */
    CATALOG
  }

  public static Target of(Kind kind, String name) {
    return new Target(kind, name, "");
  }

  public static Target exactly(Kind kind, String name) {
    return new Target(kind, name, "", true);
  }

  Target ownedBy(String newOwner) {
    return new Target(kind, name, newOwner);
  }

  /** Whether it can only be a name of data, and not some other turn of phrase. */
  boolean definite() {
    return kind != Kind.WORDS;
  }
}
