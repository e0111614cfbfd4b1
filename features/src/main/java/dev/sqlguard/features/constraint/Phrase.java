package dev.sqlguard.features.constraint;

import java.util.List;

/** A constituent of a clause. */
sealed interface Phrase {
  /** A word of force. */
  record Marker(Cue cue) implements Phrase {}

  /** Words that are understood and change nothing. */
  record Filler() implements Phrase {}

  /** What is done; {@code ofSubject} when the subject is the data, as with "appear". */
  record Verbs(List<Verb> verbs, boolean ofSubject) implements Phrase {}

  /** What it is done to; empty for "anything". The preposition may be empty. */
  record Things(List<Target> targets, String preposition) implements Phrase {
    /** Stands in for the preposition before "all orders" and "everything". */
    static final String ALL = "all";
  }

  /** Verbs added as an afterthought: "reads included". */
  record MoreVerbs(List<Verb> verbs) implements Phrase {}

  /** Environments. */
  record Places(List<String> names, String preposition) implements Phrase {}

  /** Who acts. */
  record Roles(List<String> names) implements Phrase {}

  /** Where data goes. */
  record Outlets(List<Outlet> outlets) implements Phrase {}

  /** A condition, stated as met ("with a LIMIT") or as failed ("over 100 rows"). */
  record Test(Condition condition, Sense sense, List<Target> of) implements Phrase {}

  /** A human's consent; {@code lacking} in "without approval". */
  record Consent(boolean lacking) implements Phrase {}

  /** How a condition is stated. */
  enum Sense {
    MET,
    FAILED,
    /** A number with no word to say which side of it is meant. */
    BARE
  }
}
