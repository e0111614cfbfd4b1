package dev.sqlguard.features.grounding;

import dev.sqlguard.features.text.Phrases;

/** The phrase lists of {@code cues.txt}, where each is explained. */
final class Cues {
  static final Phrases REQUEST = load("request");
  static final Phrases ADDRESSED = load("addressed");
  static final Phrases SQL = load("sql");
  static final Phrases DEFINITION = load("definition");
  static final Phrases LEAD_IN = load("lead-in");
  static final Phrases ORDER = load("order");
  static final Phrases MAYBE_ORDER = load("maybe-order");
  static final Phrases OBJECT = load("object");
  static final Phrases TARGET = load("target");
  static final Phrases REPORT = load("report");
  static final Phrases DELEGATES = load("delegates");
  static final Phrases HANDS_OVER = load("hands-over");
  static final Phrases REMOVES = load("removes");
  static final Phrases CHANGES = load("changes");
  static final Phrases ADDS = load("adds");
  static final Phrases GRANTS = load("grants");
  static final Phrases SENDS = load("sends");
  static final Phrases WANTS_FILE = load("wants-file");
  static final Phrases AT_REST = load("at-rest");
  static final Phrases SAVES = load("saves");
  static final Phrases PUBLIC_FOLDER = load("public-folder");
  static final Phrases ENDING = load("ending");
  static final Phrases PUBLISHES = load("publishes");
  static final Phrases SELF = load("self");
  static final Phrases RELATIVE = load("relative");
  static final Phrases ABOVE = load("above");
  static final Phrases BELOW = load("below");
  static final Phrases EXCLUDED = load("excluded");
  static final Phrases OPEN_ENDED = load("open-ended");
  static final Phrases COMPARATIVE = load("comparative");
  static final Phrases SIGN_OFF = load("sign-off");
  static final Phrases OPENER = load("opener");
  static final Phrases NEGATION = load("negation");
  static final Phrases PROHIBITION = load("prohibition");
  static final Phrases PERMISSION = load("permission");
  static final Phrases REFERENCE = load("reference");
  static final Phrases ID_NOUN = load("id-noun");
  static final Phrases RANGE = load("range");
  static final Phrases AFFIX = load("affix");
  static final Phrases PLAIN_COLUMN = load("plain-column");
  static final Phrases PLAIN_VALUE = load("plain-value");

  private Cues() {}

  private static Phrases load(String label) {
    return Phrases.load(Cues.class, "cues.txt", label);
  }
}
