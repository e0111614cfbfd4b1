package dev.sqlguard.features.catalog;

import com.google.common.collect.Iterables;
import dev.sqlguard.features.catalog.Lexicon.Kind;
import dev.sqlguard.features.catalog.Lexicon.Match;
import dev.sqlguard.features.catalog.Lexicon.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Rates columns and tables by what they are called. */
final class Names {
  private static final int LONGEST_NAME = 24;

  private Names() {}

  static Rating column(String table, Owner owner, String column) {
    List<String> words = Lexicon.words(column);
    if (words.isEmpty() || (countsTokens(column) && words.contains("token"))) {
      return Rating.NONE;
    }
    if (Iterables.all(words, word -> Lexicon.is(word, Role.GENERIC))) {
      // salaries.amount, api_keys.key
      List<String> joined = new ArrayList<>(Lexicon.words(table));
      joined.addAll(words);
      Rating rating = phrase(joined, owner == Owner.LINKED ? Owner.PERSON : owner);
      boolean lookup = owner != Owner.PERSON && owner != Owner.LINKED;
      return (lookup && rating.sensitivity() == Sensitivity.PERSONAL ? rating.doubted() : rating)
          .max(phrase(words, owner));
    }
    Rating rating = phrase(words, owner);
    boolean records =
        owner == Owner.LINKED
            && !rating.sensitive()
            && !plain(column)
            && !Lexicon.any(words, Role.AFTER);
    // In a table of someone's prescriptions or payslips, any detail may be personal.
    return records && phrase(Lexicon.words(table), Owner.PERSON).equals(Rating.PERSONAL)
        ? Rating.MAYBE_PERSONAL
        : rating;
  }

  /** Guesses at the columns of a table from its name alone. */
  static Rating table(String table) {
    List<String> words = Lexicon.words(table);
    Rating rating = phrase(words, Owner.UNKNOWN);
    boolean people =
        !words.isEmpty()
            && Owner.named(words.subList(words.size() - 1, words.size())) == Owner.PERSON;
    return (people ? rating.max(Rating.MAYBE_PERSONAL) : rating).doubted();
  }

  /** Rates a name, or a few words that describe a column. */
  static Rating phrase(List<String> words, Owner tableOwner) {
    List<String> head = words.subList(0, Math.min(words.size(), LONGEST_NAME));
    List<Match> matches = Lexicon.matches(head);
    Rating rating = Rating.NONE;
    for (Match match : matches) {
      rating = rating.max(rate(match, head, matches, tableOwner));
    }
    return rating;
  }

  /** Whether a column only identifies, names, dates or flags a row, whatever notes say of it. */
  static boolean plain(String column) {
    List<String> words = Lexicon.words(column);
    return words.isEmpty()
        || List.of("id", "name", "status", "key").contains(words.get(words.size() - 1))
        || (words.size() > 1 && words.get(words.size() - 1).equals("at"));
  }

  private static boolean countsTokens(String column) {
    String lower = column.toLowerCase(Locale.ROOT);
    return lower.contains("tokens") && !lower.contains("auth") && !lower.contains("access");
  }

  private static Rating rate(Match match, List<String> words, List<Match> all, Owner tableOwner) {
    boolean clear = true;
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      boolean after = i >= match.end();
      if (i >= match.start() && !after) {
        continue;
      }
      if (tellsAbout(word, match, i)) {
        return Rating.NONE;
      }
      boolean neutral = Lexicon.is(word, Role.CARRIER) || Lexicon.is(word, Role.FLAG);
      if (after && !neutral && !inPhrase(all, i) && !Lexicon.is(word, Role.PERSON)) {
        clear = false;
      }
    }
    Owner owner = Owner.named(words.subList(0, match.start()));
    if (owner == Owner.UNKNOWN || (owner == Owner.BUSINESS && tableOwner == Owner.PERSON)) {
      owner = tableOwner;
    }
    Rating rating = byOwner(match.kind(), owner, words.size() == 1);
    boolean digest = words.contains("hash") && rating.sensitivity() == Sensitivity.PERSONAL;
    if (!clear && (match.kind() == Kind.ONLY_PERSON || match.kind() == Kind.MAYBE_PERSON)) {
      return Rating.NONE;
    }
    return clear && !digest && !words.get(0).equals("total") ? rating : rating.doubted();
  }

  private static boolean tellsAbout(String word, Match match, int at) {
    boolean after = at >= match.end();
    if (Lexicon.is(word, Role.FLAG)) {
      return match.kind() != Kind.HEALTH;
    }
    if (after) {
      boolean namesIllness = match.kind() == Kind.HEALTH && word.equals("name");
      return Lexicon.is(word, Role.ABOUT) || (Lexicon.is(word, Role.AFTER) && !namesIllness);
    }
    // Before the phrase most such words only say which one: verified_email, marketing_phone.
    return switch (word) {
      case "num", "n", "no", "number", "count", "cnt", "pct", "percent" -> at == 0;
      case "avg", "average", "mean", "median", "sum", "min", "max", "minimum", "maximum" -> true;
      case "masked", "redacted", "anonymized", "anonymised", "opt", "notify", "by" -> true;
      default -> false;
    };
  }

  private static boolean inPhrase(List<Match> matches, int at) {
    return matches.stream().anyMatch(match -> match.start() <= at && at < match.end());
  }

  private static Rating byOwner(Kind kind, Owner owner, boolean alone) {
    boolean person = owner == Owner.PERSON;
    return switch (kind) {
      case SECRET -> Rating.SECRET;
      case TOKEN -> alone || person || owner == Owner.LINKED ? Rating.SECRET : Rating.MAYBE_SECRET;
      case MAYBE_SECRET -> Rating.MAYBE_SECRET;
      case LOGIN -> person && alone ? Rating.MAYBE_SECRET : Rating.NONE;
      case PIN -> person ? Rating.SECRET : Rating.MAYBE_SECRET;
      case PERSONAL, DELIVERY -> owner == Owner.THING ? Rating.MAYBE_PERSONAL : Rating.PERSONAL;
      case CONTACT, HEALTH ->
          switch (owner) {
            case THING -> Rating.NONE;
            case BUSINESS -> Rating.MAYBE_PERSONAL;
            case PERSON, LINKED, UNKNOWN -> Rating.PERSONAL;
          };
      case PERSON ->
          switch (owner) {
            case PERSON -> Rating.PERSONAL;
            case THING -> Rating.NONE;
            case LINKED, UNKNOWN, BUSINESS -> Rating.MAYBE_PERSONAL;
          };
      case RECORD -> byOwner(Kind.PERSON, owner == Owner.LINKED ? Owner.PERSON : owner, alone);
      case ONLY_PERSON -> person ? Rating.PERSONAL : Rating.NONE;
      case MAYBE_PERSON -> person ? Rating.MAYBE_PERSONAL : Rating.NONE;
      case NONE -> Rating.NONE;
    };
  }
}
