package dev.sqlguard.features.constraint;

/** The small words that give a clause its force. The lexicon lists the phrases of each. */
enum Cue {
  NOT,
  MUST,
  MAY,
  MAY_NOT,
  BE,
  /** "Keep prod read-only": a verb that only introduces a state. */
  KEEP,
  ONLY,
  /** "Restrict writes to staging". */
  RESTRICT,
  NOTHING_ELSE,
  ALLOWED,
  /** "Permitted tables": the list that follows is complete. */
  LISTED,
  LISTED_OUTLETS,
  FORBIDDEN,
  OFF_LIMITS,
  HIDDEN,
  /** "Salaries are confidential": it names the data, and leaves open what is banned. */
  GUARDED,
  READ_ONLY,
  FROZEN,
  APPEND_ONLY,
  NEED,
  HAVE,
  CAP,
  PER_STATEMENT,
  PER_TASK,
  EVERYWHERE,
  /** A pronoun for the things of the clause before. */
  IT,
  /** A pronoun for the place of the clause before. */
  THERE,
  COLON,
  COMMA,
  /** Links an operation to its amount: "writes affecting over 100 rows". */
  TOUCHING,
  EXCEPT
}
