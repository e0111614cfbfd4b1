package dev.sqlguard.features.sql.shape;

import java.util.List;
import java.util.Set;

/** Tells a piece that gives a value away from one that does not, by the call's constants. */
final class Pieces {
  private static final int SHORT_PIECE = 8;
  private static final int SHORT_PREFIX = 4;
  private static final Set<String> UP_TO_AT =
      Set.of(".*@", "^.*@", ".+@", "^.+@", "^[^@]*@", "^[^@]+@", "[^@]*@", "[^@]+@");

  private Pieces() {}

  static boolean mostOfValue(String function, List<Expr> arguments) {
    double second = number(arguments, 1);
    double third = number(arguments, 2);
    return switch (function) {
      case "left", "right" -> second > SHORT_PIECE || second < 0;
      case "substr", "substring" ->
          second >= 0 && (arguments.size() == 2 ? second <= SHORT_PREFIX : third > SHORT_PIECE);
      case "split_part", "substring_index" -> third == 1 && text(arguments, 1).equals("@");
      case "date_trunc" -> text(arguments, 0).equalsIgnoreCase("day");
      case "strftime" -> text(arguments, 0).contains("%Y") && text(arguments, 0).contains("%d");
      default -> false;
    };
  }

  static boolean mailDomain(String function, List<Expr> arguments) {
    String pattern = text(arguments, 1);
    return switch (function) {
      case "regexp_replace" -> UP_TO_AT.contains(pattern) && text(arguments, 2).isEmpty();
      case "regexp_extract", "regexp_substr", "regexp_match" ->
          pattern.startsWith("@")
              && !pattern.contains("|")
              && !pattern.startsWith("@?")
              && !pattern.startsWith("@*");
      default -> false;
    };
  }

  /**
   * Infinite for a length, as in {@code LEFT(email, LEN(email))}; NaN for anything else unknown.
   */
  private static double number(List<Expr> arguments, int index) {
    Expr argument = index < arguments.size() ? arguments.get(index) : null;
    if (argument instanceof Expr.Call call && call.kind() == Functions.Kind.MEASURE) {
      return Double.POSITIVE_INFINITY;
    }
    Double number =
        argument instanceof Expr.Const constant ? constant.values().get(0).number() : null;
    return number == null ? Double.NaN : number;
  }

  private static String text(List<Expr> arguments, int index) {
    return index < arguments.size() && arguments.get(index) instanceof Expr.Const constant
        ? constant.values().get(0).text()
        : "";
  }
}
