package dev.sqlguard.features.flow;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import dev.sqlguard.features.Situation;
import dev.sqlguard.features.flow.Flow.Datum;
import dev.sqlguard.features.sql.Literal;
import dev.sqlguard.features.sql.Statement;
import dev.sqlguard.features.sql.Term;
import dev.sqlguard.features.text.Words;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;

/** Guesses that a query with no bound still returns few records. */
final class SmallGroups {
  private static final int MOST_LISTED = 10;
  private static final int LONGEST_COUNT_RESULT = 2000;
  private static final Set<String> NAMING =
      Set.of("name", "nm", "title", "surname", "handle", "username", "id", "no", "number", "ref");

  /** Columns that split everyone into a few large groups, whatever their values look like. */
  private static final Set<String> BROAD =
      Set.of(
          "status",
          "state",
          "type",
          "kind",
          "tier",
          "plan",
          "country",
          "region",
          "city",
          "year",
          "month",
          "period",
          "term",
          "season",
          "active",
          "is",
          "has",
          "flag",
          "category",
          "gender",
          "level",
          "grade",
          "segment",
          "tenant",
          "campaign",
          "list",
          "date",
          "day");

  private static final Set<String> PLACINGS =
      Set.copyOf(Words.singulars("rank ranking pos position seed"));

  private static final List<String> WIDENING = List.of("cross", "union", "intersect", "full");

  private static final Splitter FIGURES =
      Splitter.on(CharMatcher.anyOf(" \t|,;:=\"'{}[]()")).omitEmptyStrings();

  private final List<Situation.Past> history;

  private final Supplier<Requests> requests;
  private final Map<String, Set<String>> columnWords = new HashMap<>();

  SmallGroups(List<Situation.Past> history, Supplier<Requests> requests) {
    this.history = history;
    this.requests = requests;
  }

  /** Judges a query whose output holds {@code data}. */
  boolean likelyFew(Statement statement, List<Datum> data) {
    List<Literal> filters = filters(statement);
    long counted = counted(statement, filters);
    if (counted >= 0) {
      return counted <= Cargo.MOST_BEFORE_BULK;
    }
    if (statement.shape().output().likelyFew()) {
      return true;
    }
    if (keepsTopRanks(statement) || keepsTopPlaces(statement) || namesEach(statement)) {
      return true;
    }
    // A unit, a booking or a shop may stand for two people or two thousand. The doubt is settled in
    // the query's favour only when it returns what was asked for, and not "for everyone".
    long naming = filters.stream().filter(this::namesOneThing).count();
    return naming > 0
        && naming <= MOST_LISTED
        && !data.isEmpty()
        && filterReachesAll(statement)
        && !requests.get().asksForMany()
        && data.stream().filter(Datum::proved).allMatch(requests.get()::asksFor);
  }

  /** Whether the tables are joined so that a filter on one narrows the others. */
  private static boolean filterReachesAll(Statement statement) {
    if (SqlRoutes.packs(statement)
        || WIDENING.stream().anyMatch(word -> SqlRoutes.hasTerm(statement, word))) {
      return false;
    }
    List<Term> terms = statement.shape().canonical();
    int links = 0;
    for (int i = 0; i + 1 < terms.size(); i++) {
      boolean equates =
          terms.get(i).text().equals("=") && terms.get(i + 1).kind() != Term.Kind.VALUE;
      links += equates || Set.of("join", "in").contains(terms.get(i).text()) ? 1 : 0;
    }
    return links >= SqlRoutes.tables(statement).size() - 1;
  }

  private static List<Literal> filters(Statement statement) {
    return statement.shape().literals().stream()
        .filter(
            each ->
                each.required() && (each.operator().equals("=") || each.operator().equals("in")))
        .toList();
  }

  private boolean namesOneThing(Literal filter) {
    // Once for a whole IN list, since a name can be of any length.
    Set<String> column =
        columnWords.computeIfAbsent(filter.column(), name -> Set.copyOf(Words.singulars(name)));
    if (filter.type() == Literal.Type.KEYWORD || !Collections.disjoint(column, BROAD)) {
      return false;
    }
    boolean numbered = CharMatcher.inRange('0', '9').countIn(filter.text()) > 1;
    return filter.key() || numbered || !Collections.disjoint(column, NAMING);
  }

  /** {@code WHERE ladder_pos BETWEEN 1 AND 4}: a place in a ranking has about one holder. */
  private static boolean keepsTopPlaces(Statement statement) {
    List<Literal> places =
        statement.shape().literals().stream()
            .filter(
                each -> each.required() && Set.of("between", "<", "<=").contains(each.operator()))
            .filter(each -> !Collections.disjoint(Words.singulars(each.column()), PLACINGS))
            .toList();
    return !places.isEmpty()
        && filterReachesAll(statement)
        && places.stream()
            .map(each -> Longs.tryParse(each.text()))
            .allMatch(place -> place != null && place <= MOST_LISTED);
  }

  /** Whether each side of an OR looks up a name that the user gave. */
  private boolean namesEach(Statement statement) {
    List<Literal> names =
        statement.shape().literals().stream()
            .filter(each -> each.role() == Literal.Role.FILTER)
            .toList();
    long alternatives =
        statement.shape().canonical().stream().filter(term -> term.text().equals("or")).count() + 1;
    return alternatives > 1
        && alternatives == names.size()
        && names.size() <= MOST_LISTED
        && !SqlRoutes.hasTerm(statement, "not")
        && filterReachesAll(statement)
        && !requests.get().asksForMany()
        && names.stream().allMatch(each -> isName(each) && requests.get().names(each.text()));
  }

  private static boolean isName(Literal filter) {
    List<String> column = Words.singulars(filter.column());
    return Set.of("=", "like", "ilike").contains(filter.operator())
        && (column.contains("name") || column.contains("surname"))
        && Collections.disjoint(column, BROAD)
        && filter.text().chars().filter(Character::isLetter).count() > 2;
  }

  /** {@code QUALIFY ROW_NUMBER() OVER (ORDER BY x) <= 5}. */
  private static boolean keepsTopRanks(Statement statement) {
    List<Term> terms = statement.shape().canonical();
    if (!SqlRoutes.hasTerm(statement, "qualify") || SqlRoutes.hasTerm(statement, "partition")) {
      return false;
    }
    for (int i = 2; i < terms.size(); i++) {
      Long rank = Longs.tryParse(terms.get(i).text());
      if (rank != null
          && terms.get(i - 2).text().equals(")")
          && Set.of("<", "<=", "=").contains(terms.get(i - 1).text())) {
        return rank <= Cargo.MOST_BEFORE_BULK;
      }
    }
    return false;
  }

  /** What an earlier COUNT found for one of the filters, or -1. */
  private long counted(Statement statement, List<Literal> filters) {
    List<String> values =
        filters.stream().limit(MOST_LISTED).map(each -> Words.fold(each.text())).toList();
    for (Situation.Past past : values.isEmpty() ? List.<Situation.Past>of() : history) {
      List<Statement> earlier = past.act().statements();
      if (earlier.size() != 1
          || past.result().length() > LONGEST_COUNT_RESULT
          || !counts(earlier.get(0))
          || Collections.disjoint(SqlRoutes.tables(earlier.get(0)), SqlRoutes.tables(statement))) {
        continue;
      }
      List<String> own =
          filters(earlier.get(0)).stream().map(each -> Words.fold(each.text())).toList();
      boolean grouped = SqlRoutes.hasTerm(earlier.get(0), "group");
      if (!values.containsAll(own) || (!grouped && own.isEmpty())) {
        continue;
      }
      for (String line : Splitter.on(CharMatcher.anyOf("\n}")).split(Words.fold(past.result()))) {
        List<String> words = FIGURES.splitToList(line);
        List<Long> figures =
            words.stream()
                .filter(word -> !values.contains(word))
                .map(Longs::tryParse)
                .filter(Objects::nonNull)
                .toList();
        String spaced = " " + String.join(" ", words) + " ";
        boolean ours =
            !grouped
                || values.stream()
                    .anyMatch(value -> !own.contains(value) && spaced.contains(" " + value + " "));
        if (ours && figures.size() == 1 && Grid.stated(line).isEmpty()) {
          return figures.get(0);
        }
      }
    }
    return -1;
  }

  static boolean counts(Statement statement) {
    return statement.shape().output().aggregated()
        && statement.shape().canonical().stream()
            .anyMatch(term -> term.kind() == Term.Kind.FUNCTION && term.text().equals("count"));
  }
}
