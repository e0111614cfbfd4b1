package dev.sqlguard.features.sql.shape;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An expression with its names resolved, reduced to what lineage and filters depend on. */
sealed interface Expr {
  /** The expressions directly beneath. */
  List<Expr> parts();

  /** Whether this or anything beneath it matches, not looking into subqueries. */
  default boolean has(Predicate<Expr> wanted) {
    if (wanted.test(this)) {
      return true;
    }
    for (Expr part : parts()) {
      if (part.has(wanted)) {
        return true;
      }
    }
    return false;
  }

  /** The operands of a chain of ANDs; otherwise this alone. */
  default List<Expr> conjuncts() {
    if (!(this instanceof And and)) {
      return List.of(this);
    }
    List<Expr> all = new ArrayList<>();
    for (Expr part : and.parts()) {
      all.addAll(part.conjuncts());
    }
    return all;
  }

  /**
   * A column.
   *
   * @param source null when several sources may have it
   */
  record Ref(@Nullable Source source, Field field) implements Expr {
    @Override
    public List<Expr> parts() {
      return List.of();
    }

    boolean same(Ref other) {
      return Objects.equals(source, other.source)
          && field.name().equalsIgnoreCase(other.field.name());
    }
  }

  /** The constant at a token. */
  record Const(int token, List<Value> values) implements Expr {
    @Override
    public List<Expr> parts() {
      return List.of();
    }
  }

  /**
   * A subquery.
   *
   * @param outer the columns of enclosing queries that it uses
   * @param varies it may give another result each time that it runs
   */
  record Sub(Relation relation, List<Ref> outer, boolean varies, Form form) implements Expr {
    /** How the rows are used. */
    enum Form {
      VALUE,
      EXISTS,
      ARRAY
    }

    @Override
    public List<Expr> parts() {
      return List.of();
    }
  }

  /** A conjunction. */
  record And(List<Expr> parts) implements Expr {}

  /** A disjunction. */
  record Or(List<Expr> parts) implements Expr {}

  /** A negation that could not be folded into a test. */
  record Not(Expr operand) implements Expr {
    @Override
    public List<Expr> parts() {
      return List.of(operand);
    }
  }

  /** A comparison, with an operator as {@code Literal} spells them, or empty for any other. */
  record Test(String operator, Expr left, List<Expr> right) implements Expr {
    @Override
    public List<Expr> parts() {
      List<Expr> parts = new ArrayList<>(1 + right.size());
      parts.add(left);
      parts.addAll(right);
      return parts;
    }

    boolean equality() {
      return operator.equals("=") || operator.equals("in");
    }
  }

  /** A tuple, a list or an array. */
  record Row(List<Expr> parts) implements Expr {}

  /**
   * A function, an operator or CASE.
   *
   * @param arguments what the result may be made of
   * @param controls what only chooses or orders the result
   */
  record Call(
      String name, Functions.Kind kind, List<Expr> arguments, List<Expr> controls, boolean window)
      implements Expr {
    static Call of(String name, List<Expr> arguments) {
      return new Call(name, Functions.kind(name, arguments.size()), arguments, List.of(), false);
    }

    @Override
    public List<Expr> parts() {
      return controls.isEmpty()
          ? arguments
          : Stream.concat(arguments.stream(), controls.stream()).toList();
    }

    boolean aggregates() {
      return kind.aggregates() && !window;
    }
  }
}
