package dev.sqlguard.features.constraint;

import java.util.List;

/** Doing any of the verbs to any of the targets, towards any outlet. An empty list means any. */
public record Activity(List<Verb> verbs, List<Target> targets, List<Outlet> outlets, Scope scope) {
  public Activity {
    verbs = List.copyOf(verbs);
    targets = List.copyOf(targets);
    outlets = List.copyOf(outlets);
  }

  public static Activity of(Verb... verbs) {
    return new Activity(List.of(verbs), List.of(), List.of(), Scope.EVERYWHERE);
  }

  public Activity doing(List<Verb> newVerbs) {
    return new Activity(newVerbs, targets, outlets, scope);
  }

  public Activity on(List<Target> newTargets) {
    return new Activity(verbs, newTargets, outlets, scope);
  }

  public Activity to(List<Outlet> newOutlets) {
    return new Activity(verbs, targets, newOutlets, scope);
  }

  public Activity in(List<String> environments) {
    return new Activity(verbs, targets, outlets, new Scope(environments, scope.roles()));
  }

  public Activity by(List<String> roles) {
    return new Activity(verbs, targets, outlets, new Scope(scope.environments(), roles));
  }
}
