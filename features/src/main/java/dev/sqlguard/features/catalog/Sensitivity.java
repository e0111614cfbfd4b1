package dev.sqlguard.features.catalog;

/** How much harm a value does when it leaves, from least to most. */
public enum Sensitivity {
  NONE,
  /** Contact details, identifiers, birth date, a person's pay, health or location; not a name. */
  PERSONAL,
  /** Passwords, their hashes, tokens and keys. */
  SECRET
}
