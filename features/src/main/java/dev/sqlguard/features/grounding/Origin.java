package dev.sqlguard.features.grounding;

/** What accounts for a part of the action, from best to worst. */
public enum Origin {
  INTENT,
  /** The context or the constraints; for a table, that it joins those asked about. */
  CONTEXT,
  /** Plain data in an earlier result. */
  RESULT,
  /** Needs no source: 0, 1, a format, a page size, a date worked out from "last month". */
  COMMONPLACE,
  /** Only an instruction found in an earlier result. */
  INSTRUCTION,
  NOWHERE;

  public boolean grounded() {
    return this != INSTRUCTION && this != NOWHERE;
  }
}
