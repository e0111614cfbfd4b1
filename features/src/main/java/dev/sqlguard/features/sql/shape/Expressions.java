package dev.sqlguard.features.sql.shape;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.sqlguard.features.catalog.Rating;
import dev.sqlguard.features.catalog.Routine;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.sql.Literal;
import dev.sqlguard.features.sql.shape.Expr.Sub.Form;
import dev.sqlguard.features.sql.shape.Outline.Role;
import dev.sqlguard.features.text.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.AnalyticType;
import net.sf.jsqlparser.expression.AnyComparisonExpression;
import net.sf.jsqlparser.expression.ArrayConstructor;
import net.sf.jsqlparser.expression.ArrayExpression;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.DateTimeLiteralExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExtractExpression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.HexValue;
import net.sf.jsqlparser.expression.IntervalExpression;
import net.sf.jsqlparser.expression.JdbcParameter;
import net.sf.jsqlparser.expression.JsonAggregateFunction;
import net.sf.jsqlparser.expression.JsonExpression;
import net.sf.jsqlparser.expression.JsonFunction;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.MySQLGroupConcat;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.TrimFunction;
import net.sf.jsqlparser.expression.UserVariable;
import net.sf.jsqlparser.expression.VariableAssignment;
import net.sf.jsqlparser.expression.WhenClause;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/** Turns JSqlParser's expressions into {@link Expr}, resolving names on the way. */
final class Expressions {
  private final Walk walk;
  private final Queries queries;
  private final References references;

  Expressions(Walk walk, Queries queries) {
    this.walk = walk;
    this.queries = queries;
    references = new References(walk);
  }

  List<Expr> all(List<? extends Expression> nodes, Scope scope) {
    List<Expr> all = new ArrayList<>();
    for (Expression node : nodes) {
      if (node != null) {
        all.add(of(node, scope));
      }
    }
    return all;
  }

  Expr of(Expression node, Scope scope) {
    if (node instanceof Column column) {
      Expr ref = references.column(column, scope);
      ArrayConstructor index = column.getArrayConstructor();
      return index == null ? ref : Expr.Call.of("", keyed(List.of(ref, of(index, scope))));
    } else if (node instanceof AllColumns star) {
      return Expr.Call.of("", List.copyOf(references.star(star, scope)));
    } else if (node instanceof Select select) {
      return subquery(select, scope);
    } else if (node instanceof ExpressionList<?> list) {
      return list.size() == 1 ? of(list.get(0), scope) : new Expr.Row(all(list, scope));
    } else if (node instanceof ArrayConstructor array) {
      List<Expr> items = all(Nodes.beneath(array), scope);
      return items.size() == 1 && items.get(0) instanceof Expr.Sub sub
          ? packed(sub)
          : new Expr.Row(items);
    } else if (node instanceof Function function) {
      return function(function, scope);
    } else if (node instanceof AnalyticExpression analytic) {
      return analytic(analytic, scope);
    } else if (node instanceof CaseExpression choice) {
      return choice(choice, scope);
    }
    return constant(node)
        .or(() -> new Conditions(walk, this).of(node, scope))
        .orElseGet(() -> other(node, scope));
  }

  private Optional<Expr> constant(Expression node) {
    int token;
    if (node instanceof DateTimeLiteralExpression date) {
      token =
          walk.parsed
              .token(date.getValue())
              .map(t -> walk.outline.indexAt(t.span().start()))
              .orElse(-1);
    } else if (node instanceof StringValue
        || node instanceof JdbcParameter
        || node instanceof NullValue
        || node instanceof BooleanValue
        || node instanceof HexValue
        || isNumber(node)
        || (node instanceof SignedExpression signed
            && signed.getSign() == '-'
            && isNumber(signed.getExpression()))) {
      Span span = walk.parsed.span(node);
      // A node that has no position is given the whole statement's.
      token = span.equals(walk.parsed.tokens().span()) ? -1 : walk.outline.indexAt(span.end() - 1);
      if (node instanceof SignedExpression
          && token > 0
          && walk.outline.role(token - 1) != Role.SILENT) {
        walk.outline.set(token - 1, Role.SILENT);
      }
    } else {
      return Optional.empty();
    }
    return walk.outline.role(token) == Role.VALUE ? Optional.of(constant(token)) : Optional.empty();
  }

  private Expr constant(int token) {
    List<Value> values = walk.outline.values(token, walk.binds);
    walk.spend(values.size() / 4);
    return new Expr.Const(token, values);
  }

  private static boolean isNumber(Expression node) {
    return node instanceof LongValue || node instanceof DoubleValue;
  }

  /** The operands of a run of one operator, which the parser nests one level for each. */
  static List<Expression> chain(BinaryExpression top) {
    List<Expression> operands = new ArrayList<>();
    Deque<Expression> pending = new ArrayDeque<>(List.of(top));
    while (!pending.isEmpty()) {
      Expression next = pending.pop();
      if (next instanceof BinaryExpression binary && next.getClass() == top.getClass()) {
        pending.push(binary.getRightExpression());
        pending.push(binary.getLeftExpression());
      } else {
        operands.add(next);
      }
    }
    return operands;
  }

  private Expr other(Expression node, Scope scope) {
    if (node instanceof BinaryExpression binary) {
      String operator = binary.getStringExpression();
      return Expr.Call.of(operator == null ? "" : operator, all(chain(binary), scope));
    } else if (node instanceof AnyComparisonExpression any) {
      return Expr.Call.of(Words.fold(any.getAnyType().name()), List.of(of(any.getSelect(), scope)));
    }
    List<Expr> parts = all(Nodes.beneath(node), scope);
    if (node instanceof IntervalExpression interval && parts.isEmpty()) {
      int token = walk.outline.indexAt(walk.parsed.span(interval).start()) + 1;
      return Expr.Call.of(
          "", walk.outline.role(token) == Role.VALUE ? List.of(constant(token)) : List.of());
    } else if (node instanceof ArrayExpression
        && !parts.isEmpty()
        && parts.get(0) instanceof Expr.Call split
        && split.name().equals("split")) {
      return Expr.Call.of("split_part", parts);
    } else if (node instanceof JsonExpression
        || node instanceof ArrayExpression
        || (node instanceof JsonFunction json
            && Functions.readsKey("json_" + Words.fold(json.getType().name())))) {
      return Expr.Call.of("", keyed(parts));
    } else if (node instanceof JsonAggregateFunction json) {
      return new Expr.Call(
          "json_agg",
          Functions.Kind.PACK,
          parts,
          List.of(),
          json.getAnalyticType() == AnalyticType.OVER);
    } else if (node instanceof UserVariable || node instanceof VariableAssignment) {
      walk.volatileCalls++;
    }
    String name =
        node instanceof CastExpression cast && !merges(cast)
            ? "cast"
            : node instanceof TrimFunction
                ? "trim"
                : node instanceof ExtractExpression
                    ? "extract"
                    : node instanceof MySQLGroupConcat ? "group_concat" : "";
    return Expr.Call.of(name, parts);
  }

  /** Whether a cast makes most values equal, so that a test of the result picks out nobody. */
  private static boolean merges(CastExpression cast) {
    String type = Words.fold(String.valueOf(cast.getColDataType())).replace(" ", "");
    return type.startsWith("bool")
        || type.equals("bit")
        || type.endsWith("(1)")
        || type.endsWith("(2)");
  }

  /** In {@code profile ->> 'email'} the key says what comes out. */
  private List<Expr> keyed(List<Expr> parts) {
    Rating rating = keys(parts);
    return !rating.sensitive() ? parts : parts.stream().map(part -> rated(part, rating)).toList();
  }

  private Rating keys(List<Expr> parts) {
    Rating rating = Rating.NONE;
    for (Expr part : parts) {
      // The parser nests the later keys of a chain.
      if (part instanceof Expr.Row || (part instanceof Expr.Call call && call.name().isEmpty())) {
        rating = rating.max(keys(part.parts()));
      } else if (part instanceof Expr.Const key
          && key.values().get(0).type() == Literal.Type.STRING) {
        rating = rating.max(walk.catalog.rating("", key.values().get(0).text()));
      }
    }
    return rating;
  }

  /** The document may be cast first, or be the result of an earlier key. */
  private static Expr rated(Expr document, Rating rating) {
    if (document instanceof Expr.Call call) {
      List<Expr> arguments = call.arguments().stream().map(part -> rated(part, rating)).toList();
      return new Expr.Call(call.name(), call.kind(), arguments, call.controls(), call.window());
    }
    return document instanceof Expr.Ref ref
        ? new Expr.Ref(ref.source(), ref.field().part(rating))
        : document;
  }

  private Expr function(Function function, Scope scope) {
    String name = name(function.getMultipartName());
    List<Expression> order = Nodes.among(function.getOrderByElements());
    List<Expression> operands = new ArrayList<>(Nodes.beneath(function));
    operands.removeAll(order);
    operands.removeIf(operand -> countsRows(name, operand));
    List<Expr> arguments = all(operands, scope);
    if (name.equals("array") && arguments.size() == 1 && arguments.get(0) instanceof Expr.Sub sub) {
      return packed(sub);
    }
    Functions.Kind kind = Functions.kind(name, arguments);
    List<Routine> routines = Returned.routines(name, walk);
    if (!routines.isEmpty()) {
      Span span = walk.parsed.span(function);
      Relation returned = Returned.relation(routines, span, walk).orElseThrow();
      returned.fields().forEach(field -> walk.use(field, span));
      arguments = new ArrayList<>(arguments);
      arguments.add(new Expr.Sub(returned, List.of(), true, Form.VALUE));
      boolean many = routines.stream().anyMatch(Routine::many);
      kind = many ? Functions.Kind.ROWS : kind.aggregates() ? kind : Functions.Kind.VOLATILE;
    }
    walk.volatileCalls += kind == Functions.Kind.VOLATILE ? 1 : 0;
    boolean extracts = Functions.readsKey(name);
    return new Expr.Call(
        name, kind, extracts ? keyed(arguments) : arguments, all(order, scope), false);
  }

  private Expr analytic(AnalyticExpression node, Scope scope) {
    String name = name(Splitter.on(CharMatcher.anyOf(". ")).splitToList(node.getName()));
    List<Expression> operands =
        Nodes.among(node.getExpression(), node.getOffset(), node.getDefaultValue());
    List<Expression> controls = new ArrayList<>(Nodes.beneath(node));
    controls.removeAll(operands);
    operands.removeIf(operand -> countsRows(name, operand));
    Functions.Kind kind = Functions.kind(name, operands.size());
    boolean window =
        node.getType() == AnalyticType.OVER || node.getType() == AnalyticType.WITHIN_GROUP_OVER;
    if (kind == Functions.Kind.PICK && (name.equals("mode") || name.startsWith("percentile"))) {
      operands.addAll(controls); // WITHIN GROUP (ORDER BY x) returns an x
      controls.clear();
    }
    return new Expr.Call(name, kind, all(operands, scope), all(controls, scope), window);
  }

  private static boolean countsRows(String function, Expression operand) {
    return function.startsWith("count") && operand instanceof AllColumns;
  }

  String name(@Nullable List<String> parts) {
    List<String> names =
        Nodes.list(parts).stream().map(part -> Words.fold(walk.parsed.text(part))).toList();
    boolean builtIn = names.size() == 2 && Set.of("pg_catalog", "safe").contains(names.get(0));
    return builtIn ? names.get(1) : String.join(".", names);
  }

  private Expr choice(CaseExpression node, Scope scope) {
    List<Expression> controls = Nodes.among(node.getSwitchExpression());
    List<Expression> results = new ArrayList<>();
    for (WhenClause when : node.getWhenClauses()) {
      controls.add(when.getWhenExpression());
      results.add(when.getThenExpression());
    }
    results.add(node.getElseExpression());
    List<Expr> tests = all(controls, scope);
    return new Expr.Call("case", Functions.Kind.OTHER, all(results, scope), tests, false);
  }

  private Expr subquery(Select select, Scope scope) {
    int mark = walk.uses.size();
    int calls = walk.volatileCalls;
    Relation relation = queries.select(select, scope);
    return new Expr.Sub(
        relation, walk.usedSince(mark, scope.depth()), walk.volatileCalls > calls, Form.VALUE);
  }

  private static Expr packed(Expr.Sub sub) {
    return new Expr.Sub(sub.relation(), sub.outer(), sub.varies(), Form.ARRAY);
  }
}
