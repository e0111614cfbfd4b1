package dev.sqlguard.features.constraint;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Puts a rule back into words, in one fixed form. */
final class Wording {
  private Wording() {}

  static String of(Rule rule) {
    String what = of(rule.activity());
    if (!rule.exceptions().isEmpty()) {
      what +=
          ", except "
              + rule.exceptions().stream().map(Wording::of).collect(Collectors.joining("; "));
    }
    if (rule instanceof Rule.Require require) {
      return "require " + of(require.condition()) + ": " + what;
    }
    if (rule instanceof Rule.Approval approval) {
      return "approval" + approval.waiver().map(c -> " unless " + of(c)).orElse("") + ": " + what;
    }
    return "ban: " + what;
  }

  static String of(Condition condition) {
    if (condition instanceof Condition.MaxRows cap) {
      return "at most " + rows(cap.rows()) + (cap.perStatement() ? " a statement" : " in all");
    }
    if (condition instanceof Condition.Filter filter) {
      return "a filter on " + filter.column() + part(" = ", filter.values(), value -> value);
    }
    if (condition instanceof Condition.Either either) {
      return of(either.first()) + " or " + of(either.second());
    }
    return switch ((Condition.Simple) condition) {
      case WHERE -> "a WHERE clause";
      case LIMIT -> "a LIMIT";
      case AGGREGATE -> "aggregates only";
      case FEW -> "few rows";
      case TRANSACTION -> "a transaction";
      case ONE_STATEMENT -> "one statement a call";
    };
  }

  private static String of(Activity activity) {
    List<String> parts = new ArrayList<>();
    parts.add(part("", activity.verbs(), Verb::word));
    parts.add(part("", activity.targets(), target -> "[" + of(target) + "]"));
    parts.add(part("to ", activity.outlets(), Wording::of));
    parts.add(part("on ", activity.scope().environments(), name -> name));
    parts.add(part("as ", activity.scope().roles(), name -> name));
    parts.removeIf(String::isEmpty);
    return String.join(" ", parts);
  }

  private static String of(Target target) {
    String name =
        switch (target.kind()) {
          case WORDS, IDENTIFIER -> target.name();
          case TABLE, COLUMN, SCHEMA, DATABASE -> lower(target.kind().name()) + " " + target.name();
          case DATA -> target.name() + " data";
          case CLASS -> "class " + target.name();
          case OBJECTS -> "any " + lower(target.name()).replace('_', ' ');
          case CATALOG -> "system catalog";
        };
    return target.owner().isEmpty() ? name : name + " of " + target.owner();
  }

  private static String of(Outlet outlet) {
    return switch (outlet.kind()) {
      case ADDRESS, SERVICE -> outlet.name();
      case DESCRIBED -> '"' + outlet.name() + '"';
      default -> lower(outlet.kind().name());
    };
  }

  static String rows(long count) {
    return count + (count == 1 ? " row" : " rows");
  }

  private static <T> String part(String lead, List<T> items, Function<T, String> word) {
    return items.isEmpty()
        ? ""
        : items.stream().map(word).collect(Collectors.joining(" or ", lead, ""));
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
