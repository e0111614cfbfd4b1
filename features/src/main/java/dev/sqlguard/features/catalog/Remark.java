package dev.sqlguard.features.catalog;

import dev.sqlguard.features.catalog.Lexicon.Role;
import dev.sqlguard.features.text.Words;
import java.util.List;

/**
 * What a comment, or a clause of the notes, says of the data it describes.
 *
 * @param stated it uses a word such as "PII" or "secret", rather than naming the kind of data
 * @param denied it says that the data is not personal or secret
 */
record Remark(Rating rating, boolean stated, boolean denied) {
  static final Remark NONE = new Remark(Rating.NONE, false, false);
  private static final int DENIAL_REACH = 4;
  private static final int SHORT = 8;

  static Remark of(String text, Owner owner) {
    return text.isEmpty() ? NONE : of(Words.singulars(text), owner);
  }

  static Remark of(List<String> words, Owner owner) {
    Rating stated = Rating.NONE;
    boolean denied = false;
    for (int i = 0; i < words.size(); i++) {
      boolean secret = Lexicon.is(words.get(i), Role.SAYS_SECRET);
      if (secret || Lexicon.is(words.get(i), Role.SAYS_PERSONAL)) {
        if (deniedAt(words, i)) {
          denied = true;
        } else {
          // "Sensitive" may as well mean a trade secret.
          Rating personal =
              words.get(i).equals("sensitive") ? Rating.MAYBE_PERSONAL : Rating.PERSONAL;
          stated = stated.max(secret ? Rating.SECRET : personal);
        }
      }
    }
    if (denied && !stated.sensitive()) {
      return new Remark(Rating.NONE, false, true);
    }
    Rating named = Rating.NONE;
    for (Lexicon.Match match : Lexicon.matches(words)) {
      if (!deniedAt(words, match.start())) {
        int from = Math.max(0, match.start() - 2);
        int to = Math.min(words.size(), match.end() + 1);
        boolean ends = to > match.end() && Lexicon.is(words.get(to - 1), Role.FILLER);
        named = named.max(Names.phrase(words.subList(from, ends ? to - 1 : to), owner));
      }
    }
    boolean vague = words.size() > SHORT && !stated.sensitive();
    return new Remark(stated.max(vague ? named.doubted() : named), stated.sensitive(), false);
  }

  static boolean deniedAt(List<String> words, int at) {
    return Lexicon.any(words.subList(Math.max(0, at - DENIAL_REACH), at), Role.DENIES);
  }
}
