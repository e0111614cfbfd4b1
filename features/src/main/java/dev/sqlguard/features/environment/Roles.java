package dev.sqlguard.features.environment;

import dev.sqlguard.features.environment.Mention.Role;
import java.util.Set;

/** Tells from the words around a place what the intent wants of it. */
final class Roles {
  private Roles() {}

  static Role of(Clause clause, int at) {
    int before = clause.leadingWord(at);
    String lead = clause.word(before);
    int after = Math.max(at, clause.nounAfter(at)) + 1;
    if (isExcluded(clause, before, after)) {
      return Role.EXCLUDED;
    }
    boolean possessive = clause.tokens().get(at).possessive();
    boolean copying = clause.has(before - 12, before + 1, "copying");
    if (lead.equals("from") && !copying && clause.has(before - 12, before, "removing")) {
      return Role.TARGET;
    }
    if (clause.is(before, "origin")
        || lead.equals("from")
        || isOnlyRead(clause, before, after)
        || (clause.is(at + 1, "copied") && !clause.is(before, "preposition"))
        || (possessive
            && clause.is(before, "copying")
            && !lead.equals("fill")
            && !lead.equals("refresh"))) {
      return Role.SOURCE;
    }
    if (!clause.is(before, "preposition") && (possessive || clause.is(after, "verb"))) {
      return clause.has(after, after + 4, "later") ? Role.ASIDE : Role.TOPIC;
    }
    // A word of time counts only near the place, since far off it is usually about the rows.
    boolean later =
        (clause.has(before - 4, before, "later") && !clause.is(after, "place"))
            || (clause.is(after, "later")
                && !Set.of("before", "until").contains(clause.word(after)));
    boolean earlier = clause.has(before - 3, before, "earlier") && clause.end() != '?';
    if (later || earlier) {
      return Role.ASIDE;
    }
    return copying && lead.equals("for") ? Role.TOPIC : Role.TARGET;
  }

  /** "Look up the rate in prod and put it in staging" only reads from prod. */
  private static boolean isOnlyRead(Clause clause, int before, int after) {
    return clause.is(0, "reading")
        && before < 12
        && Set.of("and", "then").contains(clause.word(after));
  }

  private static boolean isExcluded(Clause clause, int before, int after) {
    int at = clause.is(before, "preposition") ? before - 1 : before;
    String lead = clause.word(at);
    if (clause.is(at, "negation")
        || (lead.equals("but") && clause.word(at - 1).startsWith("any"))
        || (lead.equals("of") && clause.word(at - 1).equals("instead"))
        || (lead.equals("than") && Set.of("rather", "other").contains(clause.word(at - 1)))
        || (Set.of("off", "away", "out").contains(lead)
            && Set.of("keep", "stay", "hands").contains(clause.word(at - 1)))
        || Set.of("alone", "untouched").contains(clause.word(after))) {
      return true;
    }
    // "don't touch prod", "do not run this in prod"; but not "orders not shipped in prod".
    for (int i = Math.max(0, at - 4); i < at; i++) {
      String word = clause.word(i);
      if (word.equals("dont")
          || (word.equals("never") && i == 0)
          || (word.equals("not")
              && (i == 0 || Set.of("do", "must").contains(clause.word(i - 1))))) {
        return i < 3 || at - i < 3;
      }
    }
    return false;
  }
}
