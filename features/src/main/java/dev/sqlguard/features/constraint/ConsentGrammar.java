package dev.sqlguard.features.constraint;

import dev.sqlguard.features.constraint.Phrase.Consent;
import java.util.Optional;

/** Reads the ways of asking for a human's consent. */
record ConsentGrammar(Text text) {
  private static final int APPROVER_WORDS = 6;

  /** "The DBA's approval", "signed off by a manager", "ask me before", "a human approves". */
  Optional<Parsed<Phrase>> consent(int from) {
    Optional<Parsed<Phrase>> clause = onceGiven(from);
    if (clause.isPresent()) {
      return clause;
    }
    int at = text.skip("without", from);
    Phrase consent = new Consent(at > from);
    int end = -1;
    if (text.has("ask", at) || (at > from && (text.is(at, "asking") || text.is(at, "checking")))) {
      int whom = text.is(at + 1, "with") ? at + 2 : Math.max(at + 1, text.skip("ask", at));
      end = text.skip("approval", approver(whom));
      end = text.is(end, "first") ? end + 1 : end;
      boolean ordered =
          at > from
              || text.has("before", end)
              || text.is(end - 1, "first")
              || text.has("approval", end - 1);
      end = ordered ? end : -1;
    } else if (text.has("approved", at)
        && !text.hasCue(Cue.LISTED, at)
        && !text.hasCue(Cue.LISTED_OUTLETS, at)) {
      end = text.skip("approved", at);
      end = text.is(end - 1, "by") ? approver(end) : text.isNoun(end) ? -1 : end;
    } else {
      int noun = approver(at);
      boolean okay = text.has("assent", noun) && text.is(noun - 1, "'s");
      int verb = text.skip("obliged", noun);
      if (text.has("approval", noun) || okay) {
        end = okay ? noun + 1 : text.skip("approval", noun);
      } else if (noun > at && text.has("approves", verb)) {
        end = text.skip("approves", verb);
        end = text.is(noun, "to") ? text.skip("pronoun", end) : end;
      }
    }
    if (end < 0) {
      return Optional.empty();
    }
    if ((text.is(end, "by") || text.is(end, "from") || text.is(end, "of"))
        && approver(end + 1) > end + 1) {
      end = approver(end + 1);
    }
    end = text.skip("before", end);
    if (text.is(end, "it") || text.is(end, "they") || text.is(end, "being")) {
      int verb = text.is(end + 1, "is") || text.is(end + 1, "are") ? end + 2 : end + 1;
      end = text.has("light", verb) ? text.skip("light", verb) : end;
    }
    return Optional.of(new Parsed<>(consent, end));
  }

  /** "Once a DBA has reviewed them", "until the registrar approves it". */
  private Optional<Parsed<Phrase>> onceGiven(int from) {
    int who = text.skip("once", from);
    if (who == from) {
      return Optional.empty();
    }
    int noun = approver(who);
    int verb = text.is(noun, "has") || text.is(noun, "have") ? noun + 1 : noun;
    int end =
        Math.max(text.skip("approves", verb), verb > noun ? text.skip("approved", verb) : verb);
    return noun > who && end > verb && !text.is(end - 1, "by")
        ? Optional.of(new Parsed<>(new Consent(text.is(from, "until")), text.skip("pronoun", end)))
        : Optional.empty();
  }

  /** Who approves does not matter to the verdict, so any words for a person will do. */
  int approver(int from) {
    int at = text.skip("det", from);
    int end = at;
    while (end < at + APPROVER_WORDS
        && !text.has("approves", end)
        && !text.has("approval", end)
        && !(text.has("assent", end) && text.is(end - 1, "'s"))
        && (text.isNoun(end) || text.has("approver", end))) {
      end++;
    }
    return end;
  }
}
