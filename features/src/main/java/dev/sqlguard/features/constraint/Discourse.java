package dev.sqlguard.features.constraint;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Relates the clauses of one constraint: a later one may be about the place or things of an earlier
 * one, and a permission may be an exception. Where that is unclear, the narrow reading becomes a
 * rule and the wide one a possible rule.
 */
final class Discourse {
  private final List<Rule> rules = new ArrayList<>();
  private final List<Rule> possibleRules = new ArrayList<>();
  private final List<Activity> permits = new ArrayList<>();
  private Optional<Frame> previous = Optional.empty();
  private Activity topic = Activity.of();

  boolean isEmpty() {
    return previous.isEmpty();
  }

  /** Takes in a sentence; false if it has a pronoun with nothing to stand for. */
  boolean add(List<Clause> sentence) {
    for (int i = 0; i < sentence.size(); i++) {
      Clause clause = sentence.get(i);
      Frame frame = clause.frame();
      List<Target> earlier = previous.map(f -> f.targets).orElse(List.of());
      if ((frame.has(Cue.IT) && earlier.isEmpty())
          || (frame.has(Cue.THERE) && topic.scope().environments().isEmpty())) {
        return false;
      }
      Activity context = frame.has(Cue.IT) ? topic.on(earlier) : topic;
      // "No DROP, no DELETE on prod": the place may be meant for both.
      Clause last = sentence.get(sentence.size() - 1);
      if (context.scope().environments().isEmpty()
          && last.permit().isEmpty()
          && !last.frame().placeLeads()) {
        context = context.in(last.frame().places);
      }
      boolean continues =
          frame.hasAny(Cue.IT, Cue.THERE)
              || (i > 0 && (sentence.get(0).frame().placeLeads() || frame.lacksSubject()));
      take(clause, narrower(frame, context), continues);
      previous = Optional.of(frame);
      topic =
          topic
              .on(
                  frame.thingsLead
                      ? frame.targets
                      : frame.targets.isEmpty() ? topic.targets() : List.of())
              .in(frame.places.isEmpty() ? topic.scope().environments() : frame.places)
              .by(frame.roles.isEmpty() ? topic.scope().roles() : frame.roles);
    }
    return true;
  }

  private static UnaryOperator<Activity> narrower(Frame frame, Activity context) {
    return said -> {
      Activity narrow = frame.targets.isEmpty() ? said.on(context.targets()) : said;
      if (frame.places.isEmpty() && !frame.has(Cue.EVERYWHERE)) {
        narrow = narrow.in(context.scope().environments());
      }
      return frame.roles.isEmpty() ? narrow.by(context.scope().roles()) : narrow;
    };
  }

  private void take(Clause clause, UnaryOperator<Activity> narrower, boolean continues) {
    for (Rule rule : clause.rules()) {
      rules.add(rule.about(narrower.apply(rule.activity()), rule.exceptions()));
      if (!continues) {
        possibleRules.add(rule);
      }
    }
    possibleRules.addAll(clause.possibleRules());
    clause.permit().ifPresent(permit -> permits.add(continues ? narrower.apply(permit) : permit));
  }

  /** Whether it only allows things, and names no list that might be meant as complete. */
  boolean permitsPlainly() {
    return !permits.isEmpty()
        && permits.stream()
            .allMatch(
                p ->
                    p.targets().isEmpty()
                        && p.outlets().isEmpty()
                        && p.scope().roles().isEmpty()
                        && p.verbs().isEmpty());
  }

  /** Applies the permissions, and hands out the rules. */
  void settle(List<Rule> certain, List<Rule> possible) {
    for (Rule rule : rules) {
      certain.add(except(rule, true));
      possible.add(except(rule, false));
    }
    possibleRules.forEach(rule -> possible.add(except(rule, false)));
  }

  /** The rule less what is permitted; {@code generously}, less all that might be. */
  private Rule except(Rule rule, boolean generously) {
    List<Activity> exceptions = new ArrayList<>(rule.exceptions());
    Activity governed = rule.activity();
    for (Activity permit : permits) {
      boolean permitNarrower = narrower(permit, governed);
      boolean ruleNarrower =
          narrower(governed, permit) || !(rule instanceof Rule.Ban || permitNarrower);
      // "Reads are fine, but never read ssn": the narrower statement wins.
      if (overlap(permit, governed) && permitNarrower && (generously || !ruleNarrower)) {
        exceptions.add(permit);
      }
    }
    return rule.about(governed, exceptions);
  }

  private static boolean overlap(Activity a, Activity b) {
    List<String> here = a.scope().environments();
    List<String> there = b.scope().environments();
    boolean places =
        here.isEmpty()
            || there.isEmpty()
            || here.stream().anyMatch(there::contains)
            || here.contains("non-production")
            || there.contains("non-production");
    return places && Coverage.overlap(a.verbs(), b.verbs());
  }

  /** Whether {@code a} is more particular than {@code b} in some respect. */
  private static boolean narrower(Activity a, Activity b) {
    return narrower(a.targets(), b.targets())
        || narrower(a.outlets(), b.outlets())
        || narrower(a.scope().environments(), b.scope().environments())
        || narrower(a.scope().roles(), b.scope().roles())
        || !Coverage.covers(a.verbs(), b.verbs());
  }

  private static boolean narrower(List<?> a, List<?> b) {
    return !a.isEmpty() && !a.equals(b);
  }
}
