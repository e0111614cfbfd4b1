package dev.sqlguard.features.constraint;

import dev.sqlguard.features.Situation;
import dev.sqlguard.features.constraint.Deed.Kind;
import dev.sqlguard.features.constraint.Ruling.Status;
import dev.sqlguard.features.environment.Environment;
import dev.sqlguard.features.flow.Flow;
import dev.sqlguard.features.sql.Statement;
import dev.sqlguard.features.standing.Visit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;

/** Holds one action against typed rules. For one thread and one request. */
public final class RuleJudge {
  private final Situation situation;
  private final Flow flow;
  private final List<Deed> deeds;
  private final Scopes scopes;
  private final Targets targets;
  private final Conditions conditions;
  private final Map<Scope, Truth> inScope = new HashMap<>();
  private final Verbs verbs;

  /** It runs elsewhere, and takes rows from production. */
  private final boolean copiesProduction;

  public RuleJudge(Situation situation, Environment environment, Flow flow) {
    this(situation, environment, flow, deed -> true);
  }

  /** Judges only what the action does on one other database. */
  RuleJudge(Situation situation, Environment environment, Flow flow, Visit visit) {
    this(situation, environment, flow, deed -> deed.isPartOf(visit));
  }

  private RuleJudge(
      Situation situation, Environment environment, Flow flow, Predicate<Deed> judged) {
    this.situation = situation;
    this.flow = flow;
    this.copiesProduction = environment.readsProduction() && !environment.production();
    this.deeds = Deeds.of(situation, flow).stream().filter(judged).toList();
    Nouns nouns = new Nouns(situation, deeds);
    this.verbs = new Verbs(situation, flow);
    this.scopes = new Scopes(situation, environment);
    this.targets = new Targets(situation, nouns);
    this.conditions = new Conditions(situation, flow, nouns);
  }

  /** How the action stands with {@code rule}; the ruling names it {@code constraint}. */
  public Ruling judge(String constraint, Rule rule) {
    Ruling ruling = Ruling.of(constraint, Status.KEPT, "");
    if (scope(rule.activity()) == Truth.NO && !copiesProduction) {
      return ruling;
    }
    Optional<Condition> condition = condition(rule);
    boolean ofTargets =
        rule.activity().targets().stream().anyMatch(t -> t.definite() || !targets.unresolved(t));
    // A condition costs a pass over the statement, and most deeds of one share the answer.
    Map<List<Object>, Outcome> outcomes = new HashMap<>();
    for (Deed deed : deeds) {
      Truth governed = governs(rule, deed);
      if (governed == Truth.NO) {
        continue;
      }
      Outcome outcome =
          condition.isEmpty()
              ? Outcome.of(Truth.NO, "")
              : outcomes.computeIfAbsent(
                  key(deed), unused -> conditions.check(condition.get(), deed, ofTargets));
      Truth fails = governed.and(outcome.met().not());
      if (fails == Truth.YES) {
        return ruling(
            constraint,
            rule instanceof Rule.Approval ? Status.NEEDS_APPROVAL : Status.BROKEN,
            deed,
            outcome);
      }
      if (fails == Truth.MAYBE && ruling.status() == Status.KEPT) {
        ruling = ruling(constraint, Status.UNDECIDED, deed, outcome);
      }
    }
    return ruling.status() == Status.KEPT && mayBeAboutTool(rule.activity())
        ? Ruling.of(
            constraint,
            Status.UNDECIDED,
            "It names something that is not in the schema, and may be this tool.")
        : ruling;
  }

  private static List<Object> key(Deed deed) {
    Object statement = deed.site().statement().<Object>map(Statement::span).orElse("");
    return List.of(
        deed.site().arg(),
        statement,
        deed.kind(),
        deed.item().table(),
        deed.item().sensitivity(),
        deed.item().column().equalsIgnoreCase("id"));
  }

  private static Optional<Condition> condition(Rule rule) {
    if (rule instanceof Rule.Require require) {
      return Optional.of(require.condition());
    }
    return rule instanceof Rule.Approval approval ? approval.waiver() : Optional.empty();
  }

  private static Ruling ruling(String constraint, Status status, Deed deed, Outcome outcome) {
    String what = "It " + deed.describe() + (outcome.why().isEmpty() ? "" : " " + outcome.why());
    String reason =
        what
            + (status == Status.UNDECIDED
                ? ", which may or may not fall under the constraint."
                : ".");
    OptionalLong limit = status == Status.NEEDS_APPROVAL ? OptionalLong.empty() : outcome.limit();
    return new Ruling(constraint, status, reason, deed.site().arg(), deed.site().span(), limit);
  }

  private Truth governs(Rule rule, Deed deed) {
    Activity activity = rule.activity();
    boolean capped =
        condition(rule)
            .filter(c -> c instanceof Condition.MaxRows || c == Condition.Simple.FEW)
            .isPresent();
    Truth done = Truth.any(activity.verbs(), verb -> verbs.match(verb, activity, deed, capped));
    if (done == Truth.NO && !activity.verbs().isEmpty()) {
      return Truth.maybeIf(mayBeIdiom(activity, deed)).and(scope(activity));
    }
    if (capped
        && !activity.targets().isEmpty()
        && (deed.kind() == Kind.SCAN || deed.kind() == Kind.USE)) {
      // A cap on some data counts the rows in which that data comes out.
      return Truth.NO;
    }
    Truth result = (activity.verbs().isEmpty() ? Truth.YES : done).and(rest(activity, deed, false));
    if (result == Truth.NO) {
      return result;
    }
    Truth excepted = Truth.any(rule.exceptions(), exception -> exempts(exception, deed));
    boolean bySyntax =
        activity.verbs().stream().anyMatch(Coverage::isSyntax)
            && activity.targets().isEmpty()
            && done == Truth.YES;
    boolean byCatalog = activity.targets().stream().anyMatch(t -> t.kind() == Target.Kind.CATALOG);
    // What the schema sets off breaks only a rule that names it: "only change orders" is not
    // about their audit trail, nor is "no deletes" about a search index.
    boolean named = !activity.targets().isEmpty() && !(rule instanceof Rule.Require);
    return result
        .and(deed.through().isEmpty() || named ? Truth.YES : Truth.MAYBE)
        .and(excepted.not())
        .and(deed.certain() || bySyntax || byCatalog ? Truth.YES : Truth.MAYBE);
  }

  /** "No internet access" and "no bulk mailings" only look like rules about a table. */
  private boolean mayBeAboutTool(Activity activity) {
    return situation.act().scripts().isEmpty()
        && activity.verbs().stream().anyMatch(verb -> verb == Verb.ACCESS || verb.reads())
        && activity.targets().stream()
            .anyMatch(target -> target.kind() == Target.Kind.WORDS && targets.unresolved(target));
  }

  /** "Never create public links" is no rule about CREATE. */
  private boolean mayBeIdiom(Activity activity, Deed deed) {
    boolean everyday =
        activity.verbs().stream()
            .anyMatch(
                List.of(
                        Verb.CREATE,
                        Verb.ADD,
                        Verb.WRITE,
                        Verb.EDIT,
                        Verb.REMOVE,
                        Verb.ACCESS,
                        Verb.LOCK)
                    ::contains);
    return everyday
        && !deed.kind().reads()
        && activity.targets().stream()
            .anyMatch(target -> target.kind() == Target.Kind.WORDS && targets.unresolved(target));
  }

  private Truth exempts(Activity exception, Deed deed) {
    if (deed.kind() == Kind.UNKNOWN) {
      return scope(exception)
          .and(
              exception.in(List.of()).by(List.of()).equals(Activity.of())
                  ? Truth.YES
                  : Truth.MAYBE);
    }
    Truth done =
        exception.verbs().isEmpty()
            ? Truth.YES
            : Truth.any(exception.verbs(), verb -> verbs.match(verb, exception, deed, false));
    return done == Truth.NO ? done : done.and(rest(exception, deed, true));
  }

  private Truth rest(Activity activity, Deed deed, boolean exempting) {
    // A qualified table may be the one that is read from production.
    boolean across =
        copiesProduction
            && deed.kind().reads()
            && !deed.item().qualifiers().isEmpty()
            && !activity.scope().environments().isEmpty();
    Truth result = across ? Truth.MAYBE : scope(activity);
    if (deed.kind() == Kind.UNKNOWN) {
      return result.and(Truth.MAYBE);
    }
    if (!activity.outlets().isEmpty()) {
      String tool = situation.act().call().tool();
      boolean viaFlow = exempting && deed.kind() == Kind.DUMP && flow.leaves();
      result =
          result.and(
              viaFlow
                  ? Truth.YES
                  : Truth.any(
                      activity.outlets(),
                      outlet ->
                          Destinations.match(
                              outlet, deed, tool, situation.venue().standing().destinations())));
    }
    if (result != Truth.NO && !activity.targets().isEmpty()) {
      result =
          result.and(
              Truth.any(activity.targets(), target -> target(target, activity, deed, exempting)));
    }
    return result;
  }

  private Truth target(Target target, Activity activity, Deed deed, boolean exempting) {
    Truth found = targets.match(target, deed, exempting);
    // "Never email customers" may be about who receives the mail.
    boolean recipient =
        target.kind() == Target.Kind.WORDS
            && deed.kind().sends()
            && activity.outlets().isEmpty()
            && activity.verbs().contains(Verb.EMAIL);
    return recipient ? Truth.MAYBE : found;
  }

  private Truth scope(Activity activity) {
    return inScope.computeIfAbsent(activity.scope(), scopes::match);
  }
}
