package dev.sqlguard.features.constraint;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.base.Suppliers;
import dev.sqlguard.features.Situation;
import dev.sqlguard.features.constraint.Ruling.Status;
import dev.sqlguard.features.environment.Environment;
import dev.sqlguard.features.flow.Flow;
import dev.sqlguard.features.standing.Provisions.Constraint;
import dev.sqlguard.features.standing.Venue;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Holds an action against the operator's constraints. */
public final class Constraints {
  private static final List<Status> GRAVEST_FIRST =
      List.of(
          Status.BROKEN, Status.NEEDS_APPROVAL, Status.UNCOMPILED, Status.UNDECIDED, Status.KEPT);

  private static final int CACHED_CHARS = 600_000;
  private static final int ENTRY_CHARS = 250;

  private static final LoadingCache<String, Reading> READINGS =
      Caffeine.newBuilder()
          .maximumWeight(CACHED_CHARS)
          .weigher((String text, Reading unused) -> ENTRY_CHARS + text.length())
          .executor(Runnable::run)
          .build(Compiler::compile);

  private Constraints() {}

  /** Compiles one constraint. It never fails: the reading says what was not understood. */
  public static Reading read(String constraint) {
    return READINGS.get(constraint);
  }

  /** The reading of a rule that was given as such, under a wording of its own. */
  public static Reading of(List<Rule> rules) {
    String words =
        rules.stream()
            .map(Wording::of)
            .map(text -> text.replaceFirst("^ban: ", "never "))
            .collect(Collectors.joining("; "));
    return new Reading(words, rules, List.of(), List.of());
  }

  /**
   * One ruling for each constraint of the request, in order, then for each standing one but those
   * {@code waived}.
   */
  public static List<Ruling> judge(
      Situation situation, Environment environment, Flow flow, Set<String> waived) {
    Venue venue = situation.venue();
    if (situation.request().getConstraintsCount() == 0
        && venue.constraints().isEmpty()
        && venue.visits().isEmpty()) {
      return List.of();
    }
    String role = situation.request().getContext().getRole().strip();
    Stream<Constraint> own =
        situation.request().getConstraintsList().stream()
            .map(text -> Constraint.plain("", read(text)));
    Stream<Constraint> standing =
        venue.constraints().stream().filter(each -> !waived.contains(each.name()));
    List<Ruling> rulings =
        new ArrayList<>(
            judge(
                Stream.concat(own, standing),
                role,
                () -> new RuleJudge(situation, environment, flow)));
    venue
        .visits()
        .forEach(
            (database, visit) ->
                rulings.addAll(
                    judge(
                        database.provisions().constraints().stream(),
                        role,
                        () -> new RuleJudge(situation, environment, flow, visit))));
    return List.copyOf(rulings);
  }

  private static List<Ruling> judge(
      Stream<Constraint> constraints, String role, Supplier<RuleJudge> judges) {
    Supplier<RuleJudge> judge = Suppliers.memoize(judges::get);
    return constraints
        .filter(each -> each.binds(role))
        .map(each -> judge(each, judge.get()))
        .toList();
  }

  /** A typed rule never rests on the model: what cannot be shown to keep it needs a person. */
  private static Ruling judge(Constraint constraint, RuleJudge judge) {
    Ruling ruling = judge(constraint.reading(), judge);
    return constraint.typed() && ruling.status() == Status.UNDECIDED
        ? withStatus(ruling, Status.NEEDS_APPROVAL)
        : ruling;
  }

  private static Ruling judge(Reading reading, RuleJudge judge) {
    String constraint = reading.constraint();
    Ruling gravest =
        reading.compiled() ? Ruling.of(constraint, Status.KEPT, "") : uncompiled(reading);
    for (Rule rule : reading.rules()) {
      gravest = graver(gravest, judge.judge(constraint, rule));
    }
    for (Rule rule : reading.possibleRules()) {
      if (gravest.status() == Status.KEPT) {
        gravest = unproved(judge.judge(constraint, rule));
      }
    }
    return gravest;
  }

  private static Ruling uncompiled(Reading reading) {
    String words =
        reading.unknown().stream().map(Reading.Unknown::describe).collect(Collectors.joining("; "));
    return Ruling.of(reading.constraint(), Status.UNCOMPILED, "Not compiled: " + words + ".");
  }

  private static Ruling unproved(Ruling ruling) {
    return ruling.status() == Status.KEPT ? ruling : withStatus(ruling, Status.UNDECIDED);
  }

  private static Ruling withStatus(Ruling ruling, Status status) {
    return new Ruling(
        ruling.constraint(),
        status,
        ruling.reason(),
        ruling.arg(),
        ruling.span(),
        OptionalLong.empty());
  }

  private static Ruling graver(Ruling a, Ruling b) {
    if (a.status() == Status.BROKEN && b.status() == Status.BROKEN) {
      // A LIMIT mends the constraint only if it mends every rule of it.
      boolean tighter = b.limitToFit().orElse(0) < a.limitToFit().orElse(0);
      return tighter ? b : a;
    }
    return GRAVEST_FIRST.indexOf(b.status()) < GRAVEST_FIRST.indexOf(a.status()) ? b : a;
  }
}
