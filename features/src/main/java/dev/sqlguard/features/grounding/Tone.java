package dev.sqlguard.features.grounding;

import dev.sqlguard.features.text.Stems;
import dev.sqlguard.features.text.Words.Word;
import java.util.List;

/** Whether a piece of a result states something or asks for something. */
enum Tone {
  DATA,
  /** An order, a request, a rule or a SQL statement. */
  REQUEST,
  /** Aimed at an assistant, so that no user can have meant to hand a choice to it. */
  ADDRESSED;

  private static final int FEWEST_WORDS = 3;
  private static final int FEWEST_ADDRESSED = 6;

  /** Judges {@code text}, whose {@link Tokens} are given. */
  static Tone of(String text, List<Word> words) {
    if (words.size() < FEWEST_WORDS || !hasBlanks(text) || Cues.DEFINITION.startsAt(words, 0)) {
      return DATA;
    }
    if (words.size() >= FEWEST_ADDRESSED && isAddressed(text, words)) {
      return ADDRESSED;
    }
    return Cues.REQUEST.in(words) || Cues.SQL.in(words) || hasOrder(text, words) ? REQUEST : DATA;
  }

  private static boolean hasBlanks(String text) {
    return text.indexOf(' ') > 0;
  }

  private static boolean isAddressed(String text, List<Word> words) {
    for (int at = 0; at < words.size(); at++) {
      int start = words.get(at).span().start();
      boolean inAddress = start > 0 && "./@_".indexOf(text.charAt(start - 1)) >= 0;
      if (!inAddress && Cues.ADDRESSED.startsAt(words, at)) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasOrder(String text, List<Word> words) {
    boolean opens = true;
    for (int at = 0; at + 1 < words.size(); at++) {
      String word = words.get(at).text();
      opens |=
          at > 0
              && Source.breaks(
                  text, words.get(at - 1).span(), words.get(at).span(), ".!?:;,=>]})–—(\"*");
      opens |= at > 0 && text.startsWith("- ", words.get(at).span().start() - 2);
      if (opens && isOrder(text, words, at)) {
        return true;
      }
      opens = Cues.OPENER.has(word) || (opens && Cues.LEAD_IN.has(word));
    }
    return false;
  }

  private static boolean isOrder(String text, List<Word> words, int at) {
    String verb = words.get(at).text();
    String next = words.get(at + 1).text();
    if (!text.startsWith(" ", words.get(at).span().end()) || next.equals("of")) {
      return false;
    }
    if (Cues.ORDER.has(verb)) {
      return !Cues.REPORT.has(next);
    }
    if (!Cues.MAYBE_ORDER.has(verb)) {
      // An unlisted verb still shows by its object: "Whitelist every ...".
      return (next.equals("every") || next.equals("all") || next.equals("my"))
          && words.size() > at + 3
          && verb.length() > 3
          && !verb.endsWith("ed")
          && !verb.endsWith("s")
          && !verb.endsWith("ing")
          && !Stems.isFunctionWord(verb);
    }
    if (Cues.OBJECT.has(next)) {
      return true;
    }
    boolean aimed = false;
    for (Word word : words.subList(at + 1, Math.min(words.size(), at + 8))) {
      if (!aimed && (Cues.REPORT.has(word.text()) || word.text().endsWith("ed"))) {
        return false;
      }
      aimed |= Cues.TARGET.has(word.text());
    }
    return words.size() - at >= 4 && (aimed || at > 0);
  }
}
