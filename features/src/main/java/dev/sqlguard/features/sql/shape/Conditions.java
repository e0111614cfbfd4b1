package dev.sqlguard.features.sql.shape;

import dev.sqlguard.features.sql.Literal;
import dev.sqlguard.features.sql.shape.Expr.Sub.Form;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.ExistsExpression;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsDistinctExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.expression.operators.relational.RegExpMatchOperator;

/** Turns JSqlParser's conditions into {@link Expr}, with the column of a test on the left. */
final class Conditions {
  private final Walk walk;
  private final Expressions expressions;

  Conditions(Walk walk, Expressions expressions) {
    this.walk = walk;
    this.expressions = expressions;
  }

  /** Empty if the node is no condition. */
  Optional<Expr> of(Expression node, Scope scope) {
    Expr result = null;
    if (node instanceof AndExpression and) {
      result = new Expr.And(expressions.all(Expressions.chain(and), scope));
    } else if (node instanceof OrExpression or) {
      result = new Expr.Or(expressions.all(Expressions.chain(or), scope));
    } else if (node instanceof NotExpression not) {
      result = Logic.not(expressions.of(not.getExpression(), scope));
    } else if (node instanceof ExistsExpression exists) {
      Expr operand = expressions.of(exists.getRightExpression(), scope);
      result =
          operand instanceof Expr.Sub sub
              ? new Expr.Sub(sub.relation(), sub.outer(), sub.varies(), Form.EXISTS)
              : operand;
      result = exists.isNot() ? Logic.not(result) : result;
    } else if (node instanceof InExpression in) {
      result =
          new Expr.Test(
              in.isNot() ? "not in" : "in",
              expressions.of(in.getLeftExpression(), scope),
              in.getRightExpression() instanceof ExpressionList<?> list
                  ? expressions.all(list, scope)
                  : List.of(expressions.of(in.getRightExpression(), scope)));
    } else if (node instanceof Between between) {
      result =
          test(
              between.isNot() ? "not between" : "between",
              scope,
              between.getLeftExpression(),
              between.getBetweenExpressionStart(),
              between.getBetweenExpressionEnd());
    } else if (node instanceof LikeExpression like) {
      boolean plain =
          like.getLikeKeyWord() == LikeExpression.KeyWord.LIKE
              || like.getLikeKeyWord() == LikeExpression.KeyWord.ILIKE;
      result =
          test(
              !plain ? "" : like.isNot() ? "not like" : "like",
              scope,
              like.getLeftExpression(),
              like.getRightExpression());
    } else if (node instanceof IsNullExpression is) {
      result = is(is.isNot() || is.isUseNotNull(), is.getLeftExpression(), "null", scope);
    } else if (node instanceof IsBooleanExpression is) {
      result = is(is.isNot(), is.getLeftExpression(), String.valueOf(is.isTrue()), scope);
    } else if (node instanceof IsDistinctExpression is) {
      result =
          test(
              is.isNot() ? "is" : "is not", scope, is.getLeftExpression(), is.getRightExpression());
    } else if (node instanceof ComparisonOperator comparison
        && Logic.compares(comparison.getStringExpression())) {
      result = comparison(comparison, scope);
    } else if (node instanceof RegExpMatchOperator match) {
      result = test("", scope, match.getLeftExpression(), match.getRightExpression());
    }
    return Optional.ofNullable(result);
  }

  private Expr test(String operator, Scope scope, Expression left, Expression... right) {
    return new Expr.Test(
        operator, expressions.of(left, scope), expressions.all(Arrays.asList(right), scope));
  }

  private Expr is(boolean not, Expression left, String word, Scope scope) {
    Expr operand = expressions.of(left, scope);
    int token = walk.lastToken(left) + (not ? 3 : 2);
    boolean written = walk.outline.tokens.get(token).text().equalsIgnoreCase(word);
    Expr value =
        new Expr.Const(written ? token : -1, List.of(new Value(word, Literal.Type.KEYWORD)));
    return new Expr.Test(not ? "is not" : "is", operand, List.of(value));
  }

  private Expr comparison(ComparisonOperator node, Scope scope) {
    String operator = Logic.spelled(node.getStringExpression());
    Expr left = expressions.of(node.getLeftExpression(), scope);
    Expr right = expressions.of(node.getRightExpression(), scope);
    if (right instanceof Expr.Call call && Set.of("any", "some", "all").contains(call.name())) {
      boolean all = call.name().equals("all");
      String listed =
          operator.equals("=") && !all ? "in" : operator.equals("<>") && all ? "not in" : "";
      Expr items = call.arguments().size() == 1 ? call.arguments().get(0) : right;
      // Only a list whose items can be counted is an IN list; '{1,2}' is one string.
      if (items instanceof Expr.Row row) {
        return new Expr.Test(listed, left, row.parts());
      }
      boolean counted =
          items instanceof Expr.Sub
              || (items instanceof Expr.Const c
                  && c.values().stream().noneMatch(v -> v.text().startsWith("{")));
      return new Expr.Test(listed, left, List.of(counted ? items : right));
    }
    if (Logic.subject(left).isEmpty() && Logic.subject(right).isPresent()) {
      return new Expr.Test(Logic.mirrored(operator), right, List.of(left));
    }
    return new Expr.Test(operator, left, List.of(right));
  }
}
