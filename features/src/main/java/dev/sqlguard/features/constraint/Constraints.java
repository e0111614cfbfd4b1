package dev.sqlguard.features.constraint;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.sqlguard.features.Situation;
import dev.sqlguard.features.constraint.Ruling.Status;
import dev.sqlguard.features.environment.Environment;
import dev.sqlguard.features.flow.Flow;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/** Holds an action against the operator's constraints. */
public final class Constraints {
  private static final List<Status> GRAVEST_FIRST =
      List.of(
          Status.BROKEN, Status.NEEDS_APPROVAL, Status.UNCOMPILED, Status.UNDECIDED, Status.KEPT);

  private static final LoadingCache<String, Reading> READINGS =
      Caffeine.newBuilder().maximumSize(4096).executor(Runnable::run).build(Compiler::compile);

  private Constraints() {}

  /** Compiles one constraint. It never fails: the reading says what was not understood. */
  public static Reading read(String constraint) {
    return READINGS.get(constraint);
  }

  /** One ruling for each constraint, in order. */
  public static List<Ruling> judge(Situation situation, Environment environment, Flow flow) {
    List<String> constraints = situation.request().getConstraintsList();
    if (constraints.isEmpty()) {
      return List.of();
    }
    RuleJudge judge = new RuleJudge(situation, environment, flow);
    return constraints.stream().map(constraint -> judge(read(constraint), judge)).toList();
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
    return ruling.status() == Status.KEPT
        ? ruling
        : new Ruling(
            ruling.constraint(),
            Status.UNDECIDED,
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
