package dev.sqlguard.features.sql.shape;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Rewrites conditions, so that later steps meet NOT only where it cannot be folded away. */
final class Logic {
  private static final Map<String, String> OPPOSITES = new HashMap<>();

  static {
    Map.of(
            "=",
            "<>",
            "<",
            ">=",
            ">",
            "<=",
            "in",
            "not in",
            "like",
            "not like",
            "between",
            "not between",
            "is",
            "is not")
        .forEach(
            (a, b) -> {
              OPPOSITES.put(a, b);
              OPPOSITES.put(b, a);
            });
  }

  private Logic() {}

  static Expr not(Expr operand) {
    if (operand instanceof Expr.Test test && OPPOSITES.containsKey(test.operator())) {
      return new Expr.Test(opposite(test.operator()), test.left(), test.right());
    } else if (operand instanceof Expr.And and) {
      return new Expr.Or(and.parts().stream().map(Logic::not).toList());
    } else if (operand instanceof Expr.Or or) {
      return new Expr.And(or.parts().stream().map(Logic::not).toList());
    }
    return operand instanceof Expr.Not not ? not.operand() : new Expr.Not(operand);
  }

  static String opposite(String operator) {
    return OPPOSITES.getOrDefault(operator, "");
  }

  static boolean compares(String symbol) {
    return OPPOSITES.containsKey(spelled(symbol));
  }

  static String spelled(String symbol) {
    return switch (symbol) {
      case "!=", "^=" -> "<>";
      case "==" -> "=";
      case "<=>" -> "is";
      default -> symbol;
    };
  }

  static String mirrored(String operator) {
    return switch (operator) {
      case "<" -> ">";
      case ">" -> "<";
      case "<=" -> ">=";
      case ">=" -> "<=";
      default -> operator;
    };
  }

  /** The column that an operand is, through casts, LOWER and the like. */
  static Optional<Expr.Ref> subject(Expr operand) {
    return unwrapped(operand) instanceof Expr.Ref ref ? Optional.of(ref) : Optional.empty();
  }

  static Expr unwrapped(Expr operand) {
    Expr inner = operand;
    while (inner instanceof Expr.Call call
        && call.kind() == Functions.Kind.SAME
        && call.arguments().size() == 1) {
      inner = call.arguments().get(0);
    }
    return inner;
  }

  /** Splits {@code (a, b) IN ((1, 2), (3, 4))} into a test for each column, which it implies. */
  static List<Expr.Test> columnwise(Expr.Test test) {
    if (!(test.left() instanceof Expr.Row row) || !test.equality()) {
      return List.of(test);
    }
    List<Expr.Test> tests = new ArrayList<>();
    for (int i = 0; i < row.parts().size(); i++) {
      List<Expr> values = new ArrayList<>();
      for (Expr item : test.right()) {
        if (!(item instanceof Expr.Row tuple) || tuple.parts().size() != row.parts().size()) {
          return List.of(test);
        }
        values.add(tuple.parts().get(i));
      }
      tests.add(new Expr.Test(test.operator(), row.parts().get(i), values));
    }
    return tests;
  }
}
