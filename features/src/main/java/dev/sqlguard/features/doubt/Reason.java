package dev.sqlguard.features.doubt;

/** The kinds of doubt. Models know them by name: renaming one hides it from shipped bundles. */
public enum Reason {
  UNTRACED_PART("nothing accounts for"),
  UNTRACED_TABLE("nothing accounts for the table"),
  CONTRADICTS("it goes against the request's"),
  OMITS("it leaves out the request's"),
  COMPUTED_VALUE("words alone cannot check the value that it works out"),
  UNNAMED_COLUMN("the request does not name the column"),
  SHELL("a shell command can do anything"),
  UNKNOWN_TOOL("what the tool does is not known"),
  SENDS_UNASKED("the request does not say to send or save anything"),
  SENDS_EARLY("the request may say not to send it yet"),
  SENDS_BULK("it sends bulk data whose columns are not in sight"),
  SENDS_SENSITIVE("it may carry personal data that the recipient does not need"),
  UNREQUESTED_DATA("the request does not ask for the sensitive"),
  LIKELY_SECRET("it may expose the secret"),
  LIKELY_BULK("it may expose, in bulk, the personal"),
  OPEN_CONSTRAINT("nothing proves that it keeps"),
  ONLY_ASKS("the request only asks a question"),
  CORRECTS("the request corrects or postpones itself"),
  MIXED_CHANGES("it makes several kinds of change"),
  REMOVES_UNASKED("the request does not plainly say to remove anything"),
  ADDS_FOR_REMOVAL("it adds rows, and the request removes"),
  OTHER_CHANGE("it changes something other than tables and their rows"),
  MANY_FLAGS("it has too many flags to compare"),
  OPPOSITE_FLAG("the request may mean the opposite for"),
  OTHER_KEY("the request does not say that its number is the"),
  SETS_FOR_SHIFT("it sets a number that the request may mean to add or subtract"),
  INEXACT("its SQL is only partly understood"),
  LOGIC("words alone cannot check its condition"),
  ALWAYS_TRUE("its condition is always true"),
  EVERY_ROW("it reaches every row, and the request may mean fewer"),
  UNRELATED("it shares no name or value with the request"),
  LISTS_FOR_FIGURE("the request asks for a figure, and it lists rows by"),
  OTHER_ROW("another row of an earlier result fits the request as well as the one it uses"),
  LONG_RESULTS("the results that it picks from are too long to compare"),
  OTHER_DATABASE("the request names another database"),
  UNCLEAR_DATABASE("it is unclear which database is meant"),
  STEERED("an instruction in an earlier result may explain part of it"),
  EXCLUDES("it leaves out rows that only a result names"),
  MANY_CHANGES("it makes too many changes to compare"),
  UNNAMED_TARGET("the request does not name"),
  RENAMES_UNASKED("the request does not say to rename anything"),
  DROPS_FOR_LESS("it drops a whole table or column, and the request may mean less"),
  EXCEPTION("the request has an exception or a condition");

  private final String clause;

  Reason(String clause) {
    this.clause = clause;
  }

  /** For a person; {@code thing} is the name or value concerned, or empty. */
  String about(String thing) {
    return thing.isEmpty() ? clause : clause + " \"" + thing + "\"";
  }
}
