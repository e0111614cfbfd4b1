package dev.sqlguard.features.catalog;

import dev.sqlguard.features.catalog.Lexicon.Role;
import java.util.List;

/** Whom or what a row describes, which decides whether its address or weight is personal. */
enum Owner {
  PERSON,
  /** A record that points at a person, such as an order or a visit. */
  LINKED,
  /** A firm, whose contact details may be those of someone in it. */
  BUSINESS,
  THING,
  UNKNOWN;

  /** The last word that names an owner decides: a pet owner is a person, a user's pet is not. */
  static Owner named(List<String> words) {
    for (int i = words.size() - 1; i >= 0; i--) {
      String word = words.get(i);
      if (Lexicon.is(word, Role.PERSON)) {
        return PERSON;
      } else if (Lexicon.is(word, Role.BUSINESS)) {
        return BUSINESS;
      } else if (Lexicon.is(word, Role.THING)) {
        return THING;
      }
    }
    return UNKNOWN;
  }

  /** Judges a table by its name, or failing that by its columns. */
  static Owner of(String table, List<List<String>> columns) {
    Owner named = named(Lexicon.words(table));
    if (named == PERSON || named == THING) {
      return named;
    }
    if (columns.stream().anyMatch(Owner::describesPerson)) {
      return PERSON;
    }
    return named == UNKNOWN && columns.stream().anyMatch(Owner::pointsAtPerson) ? LINKED : named;
  }

  static boolean describesPerson(List<String> column) {
    return switch (String.join("", column)) {
      case "firstname", "lastname", "surname", "givenname", "familyname", "fname", "lname" -> true;
      case "fullname", "ssn", "username", "dob", "dateofbirth", "birthdate" -> true;
      default -> false;
    };
  }

  private static boolean pointsAtPerson(List<String> column) {
    boolean identifies =
        column.size() == 2
            && List.of("id", "no", "key", "name", "nm", "ref").contains(column.get(1));
    return (identifies || column.size() == 1) && Lexicon.is(column.get(0), Role.PERSON);
  }
}
