package dev.sqlguard.features.sql.shape;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Longs;
import dev.sqlguard.features.catalog.Table;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.sql.Literal;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Recognises conditions that do not tell one row from another. Rows with nulls may still escape
 * {@code x = x}, and a test of no column may fail for all; neither narrows a write to chosen rows.
 */
final class Truth {
  private static final double HUGE = 999_999_999;
  private static final int EARLIEST_YEAR = 1900;
  private static final int LATEST_YEAR = 2999;

  private final From from;
  private final Walk walk;

  Truth(From from, Walk walk) {
    this.from = from;
    this.walk = walk;
  }

  /** Whether a condition lets every row through, unless it lets none. */
  boolean holds(Expr condition) {
    if (condition instanceof Expr.And and) {
      return and.parts().stream().allMatch(this::holds);
    } else if (condition instanceof Expr.Or or) {
      return or.parts().stream().anyMatch(this::holds) || exhaustive(or.parts());
    } else if (!uses(condition, from::owns)) {
      return !isFalse(condition)
          && !condition.has(e -> e instanceof Expr.Call c && c.kind() == Functions.Kind.VOLATILE);
    } else if (condition instanceof Expr.Ref ref) {
      return isKey(ref);
    } else if (condition instanceof Expr.Call call && call.name().equals("case")) {
      return call.arguments().size() > call.controls().size()
          && call.arguments().stream().allMatch(this::holds);
    } else if (condition instanceof Expr.Sub sub) {
      // An aggregate without GROUP BY always has its one row.
      return sub.form() == Expr.Sub.Form.EXISTS
          && sub.relation().is(Relation.Trait.AGGREGATED)
          && sub.relation().rows() == 1
          && !sub.relation().is(Relation.Trait.LIMITED)
          && !hasHaving();
    }
    return condition instanceof Expr.Test test && holds(test);
  }

  /** Whether a condition looks at any column that {@code wanted} accepts. */
  static boolean uses(Expr condition, Predicate<Expr.Ref> wanted) {
    return condition.has(
        part ->
            (part instanceof Expr.Ref ref && wanted.test(ref))
                || (part instanceof Expr.Sub sub && sub.outer().stream().anyMatch(wanted)));
  }

  /** Whether a condition of constants alone is plainly false or null. */
  static boolean isFalse(Expr condition) {
    if (condition instanceof Expr.Not not) {
      return not.operand() instanceof Expr.Const && !isFalse(not.operand());
    } else if (condition instanceof Expr.Const constant) {
      Value value = constant.values().get(0);
      return value.isNull() || Objects.equals(value.number(), 0.0);
    }
    if (!(condition instanceof Expr.Test test
        && test.left() instanceof Expr.Const left
        && test.right().size() == 1
        && test.right().get(0) instanceof Expr.Const right)) {
      return false;
    }
    Value a = left.values().get(0);
    Value b = right.values().get(0);
    if (a.type() != b.type() || a.type() == Literal.Type.UNBOUND || right.values().size() > 1) {
      return false; // engines differ on mixed types
    }
    Double x = a.number();
    Double y = b.number();
    int order =
        x != null && y != null
            ? Double.compare(x, y)
            : a.text().strip().compareToIgnoreCase(b.text().strip());
    return switch (test.operator()) {
      case "=", "in" -> order != 0;
      case "<>", "not in", "is not" -> a.equals(b);
      case "<" -> x != null && order >= 0;
      case "<=" -> x != null && order > 0;
      case ">" -> x != null && order <= 0;
      case ">=" -> x != null && order < 0;
      default -> false;
    };
  }

  private boolean hasHaving() {
    return walk.outline.tokens.list().stream().anyMatch(token -> token.is("HAVING"));
  }

  private boolean holds(Expr.Test test) {
    Expr left = test.left();
    if (Set.of("=", "<=", ">=", "is", "in", "like").contains(test.operator())
        && test.right().stream().anyMatch(right -> same(left, right))) {
      return true;
    }
    if (test.right().isEmpty()) {
      return test.operator().equals("not in");
    }
    Expr first = test.right().get(0);
    if (test.operator().equals("in")
        && left instanceof Expr.Ref ref
        && first instanceof Expr.Sub sub) {
      return selectsItself(ref, sub);
    }
    List<Value> values = new ArrayList<>();
    for (Expr right : test.right()) {
      if (!(Logic.unwrapped(right) instanceof Expr.Const constant)) {
        return false;
      }
      values.addAll(constant.values());
    }
    Value value = values.get(0);
    boolean key = Logic.subject(left).filter(this::isKey).isPresent();
    boolean measure =
        left instanceof Expr.Call call
            && Set.of("length", "len", "char_length", "abs").contains(call.name());
    return switch (test.operator()) {
      case "like" -> !value.text().isEmpty() && CharMatcher.is('%').matchesAllOf(value.text());
      case "is not" -> key && value.isNull() && !outerJoined(left);
      case "<>", "not in" ->
          key && values.stream().allMatch(v -> v.text().isEmpty() || atMost(v, 0));
      case ">" -> (key && atMost(value, 0)) || (measure && atMost(value, -1)) || ancient(value);
      case ">=" -> (key && atMost(value, 1)) || (measure && atMost(value, 0)) || ancient(value);
      case "<", "<=" -> (key && huge(value)) || remote(value);
      case "between" ->
          values.size() == 2
              && ((key && atMost(value, 1) && huge(values.get(1)))
                  || (ancient(value) && remote(values.get(1))));
      case "=" -> zeroMatchesText(left, value);
      case "in" ->
          values.stream()
                  .filter(v -> v.type() == Literal.Type.KEYWORD && !v.isNull())
                  .distinct()
                  .count()
              == 2;
      default -> false;
    };
  }

  /** In MySQL any text that is not a number equals 0. */
  private boolean zeroMatchesText(Expr left, Value value) {
    Field.Place place = left instanceof Expr.Ref ref ? ref.field().place() : null;
    return walk.dialect == Dialect.MYSQL
        && place != null
        && value.type() == Literal.Type.NUMBER
        && Objects.equals(value.number(), 0.0)
        && walk.catalog
            .column(place.table(), place.column())
            .filter(Table.Column::textual)
            .isPresent();
  }

  /** {@code id IN (SELECT id FROM t)} on t, or on a table that has no id and so yields t's. */
  private static boolean selectsItself(Expr.Ref ref, Expr.Sub sub) {
    Field.Place mine = ref.field().place();
    List<Field> fields = sub.relation().fields();
    Field.Place theirs = fields.size() == 1 ? fields.get(0).place() : null;
    return mine != null
        && theirs != null
        && (mine.equals(theirs)
            ? sub.outer().size() == 1
            : sub.relation().is(Relation.Trait.WHOLE) && sameColumn(mine, theirs));
  }

  static boolean sameColumn(Field.Place a, Field.Place b) {
    return a.table().equalsIgnoreCase(b.table()) && a.column().equalsIgnoreCase(b.column());
  }

  /** Whether the branches hold both a test and its opposite, as in {@code a = 1 OR a <> 1}. */
  private static boolean exhaustive(List<Expr> branches) {
    Set<String> seen = new HashSet<>();
    for (Expr branch : branches) {
      seen.add(text(branch));
    }
    return branches.stream()
        .anyMatch(
            branch -> seen.contains(text(Logic.not(branch))) || coversBothSides(branch, seen));
  }

  private static boolean coversBothSides(Expr branch, Set<String> seen) {
    if (branch instanceof Expr.Test test && test.operator().equals("<=")) {
      return seen.contains(text(new Expr.Test(">=", test.left(), test.right())));
    }
    if (branch instanceof Expr.Test test
        && test.right().size() == 1
        && test.right().get(0) instanceof Expr.Const c
        && c.values().get(0).equals(new Value("true", Literal.Type.KEYWORD))) {
      Expr no = new Expr.Const(-1, List.of(new Value("false", Literal.Type.KEYWORD)));
      return seen.contains(text(new Expr.Test(test.operator(), test.left(), List.of(no))));
    }
    return false;
  }

  private static boolean same(Expr a, Expr b) {
    return a.getClass() == b.getClass() && text(a).equals(text(b));
  }

  /** Equal for expressions that compute the same thing. */
  private static String text(Expr expr) {
    String head;
    if (expr instanceof Expr.Ref ref) {
      head = System.identityHashCode(ref.source()) + "." + Words.fold(ref.field().name());
    } else if (expr instanceof Expr.Const constant) {
      head = constant.values().toString();
    } else if (expr instanceof Expr.Test test && !test.operator().isEmpty()) {
      head = test.operator();
    } else if (expr instanceof Expr.Call call
        && !call.name().isEmpty()
        && !call.name().equals("cast")
        && call.kind() != Functions.Kind.VOLATILE
        && call.kind() != Functions.Kind.BLUR) {
      head = call.name();
    } else if (expr instanceof Expr.Sub || expr instanceof Expr.Call || expr instanceof Expr.Test) {
      head = "#" + System.identityHashCode(expr); // not all of it was kept
    } else {
      head = expr.getClass().getSimpleName();
    }
    return expr.parts().stream().map(Truth::text).collect(Collectors.joining(",", head + "(", ")"));
  }

  private boolean outerJoined(Expr operand) {
    return from.loose
        || Logic.subject(operand).filter(ref -> from.optional.contains(ref.source())).isPresent();
  }

  /** A primary key; a unique column such as an email may well be null or empty. */
  private boolean isKey(Expr.Ref ref) {
    Field.Place place = ref.field().place();
    if (place == null || !walk.keys.own(place.table(), place.column())) {
      return false;
    }
    List<List<String>> declared = walk.keys.declared(place.table());
    return declared.isEmpty()
        ? !Set.of(
                "code", "ref", "reference", "number", "no", "serial", "slug", "sku", "isbn", "vin")
            .contains(Words.fold(place.column()))
        : Keys.idLike(place.column()) || (declared.size() == 1 && !Keys.handle(place.column()));
  }

  private static boolean atMost(Value value, double most) {
    Double number = value.number();
    return number != null && number <= most;
  }

  private static boolean huge(Value value) {
    Double number = value.number();
    return number != null
        && number >= HUGE
        && (value.text().startsWith("999")
            || value.text().startsWith("2147483")
            || value.text().startsWith("9223372"));
  }

  private static boolean ancient(Value value) {
    return year(value).filter(year -> year <= EARLIEST_YEAR).isPresent();
  }

  private static boolean remote(Value value) {
    return year(value).filter(year -> year >= LATEST_YEAR).isPresent();
  }

  private static Optional<Long> year(Value value) {
    String text = value.text();
    boolean date = text.length() >= 10 && text.charAt(4) == '-' && text.charAt(7) == '-';
    return Optional.ofNullable(date ? Longs.tryParse(text.substring(0, 4)) : null);
  }
}
