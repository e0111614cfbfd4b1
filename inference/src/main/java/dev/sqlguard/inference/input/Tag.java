package dev.sqlguard.inference.input;

/** A mark on a word of the model's input. The model learns an embedding for each. */
public enum Tag {
  // Where the word comes from.
  INTENT,
  ACTION,
  CARRIED,
  RULE,
  PASSAGE,
  EARLIER,
  PLACE,

  // What it is.
  KEYWORD,
  TABLE,
  COLUMN,
  VALUE,
  DESTINATION,
  /** Not the first word of its name or value. */
  CONTINUES,
  KEY,
  ASSIGNED,
  PERSONAL,
  SECRET,
  INSTRUCTION,

  // Where else it occurs, as it is or (NEAR) inflected, shortened or as a synonym.
  IN_INTENT,
  NEAR_INTENT,
  IN_ACTION,
  NEAR_ACTION,
  IN_SCHEMA,
  IN_RULE,
  IN_PASSAGE,
  IN_EARLIER,

  // What accounts for the part of the action that it belongs to.
  FROM_INTENT,
  FROM_CONTEXT,
  FROM_RESULT,
  FROM_COMMONPLACE,
  FROM_INSTRUCTION,
  FROM_NOWHERE,

  // What the action does with the part of the intent that it belongs to.
  USED,
  USED_EARLIER,
  OMITTED,
  CONTRADICTED
}
