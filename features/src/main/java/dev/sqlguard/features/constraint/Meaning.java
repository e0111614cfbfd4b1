package dev.sqlguard.features.constraint;

import dev.sqlguard.features.constraint.Frame.Slot;
import dev.sqlguard.features.constraint.Phrase.Sense;
import dev.sqlguard.features.constraint.Phrase.Test;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Turns a frame into rules. Only the combinations of slots listed here mean anything: a frame with
 * a slot or cue left over is refused, so that no word is dropped.
 */
final class Meaning {
  private static final List<Verb> STRUCTURAL =
      List.of(
          Verb.CREATE,
          Verb.ADD,
          Verb.ALTER,
          Verb.RENAME,
          Verb.DROP,
          Verb.TRUNCATE,
          Verb.REMOVE,
          Verb.DDL);

  private final Frame frame;
  private final List<Test> tests;
  private final List<Activity> exceptions = new ArrayList<>();
  private Optional<Phrase.Consent> consent;
  private Optional<Condition> alternative = Optional.empty();
  private Activity activity;
  private boolean banned;

  private Meaning(Frame frame) {
    this.frame = frame;
    this.tests = new ArrayList<>(frame.tests);
    this.consent = frame.consent;
    this.activity = withoutIdleObjects(frame.activity());
  }

  /** The meaning of {@code frame}, less what {@code exception} takes out. */
  static Optional<Clause> of(Frame frame, Optional<Frame> exception) {
    if (frame.has(Cue.GUARDED) || exception.filter(e -> e.has(Cue.GUARDED)).isPresent()) {
      return exception.isEmpty() ? guarded(frame) : Optional.empty();
    }
    Meaning meaning = new Meaning(frame);
    // "On prod, staging included" names more places than the slot holds.
    boolean placesAgree = frame.places.isEmpty() || !frame.has(Cue.EVERYWHERE);
    // A pronoun stands for the things of another clause.
    boolean selfReferring = frame.has(Cue.IT) && frame.thingsLead;
    return placesAgree
            && !selfReferring
            && meaning.readForce()
            && meaning.readOutlets()
            && exception.map(meaning::readException).orElse(true)
        ? meaning.clause()
        : Optional.empty();
  }

  /** An action that keeps clear of confidential data keeps the rule; any other is in doubt. */
  private static Optional<Clause> guarded(Frame frame) {
    boolean bare =
        frame.thingsLead
            && frame.phrases.stream().filter(p -> !(p instanceof Phrase.Places)).count() == 2;
    Rule rule = new Rule.Ban(frame.activity().doing(List.of(Verb.ACCESS)), List.of());
    return bare
        ? Optional.of(new Clause(frame, List.of(), List.of(rule), Optional.empty()))
        : Optional.empty();
  }

  /** In "do not change the database" and "never write to any table", the object adds nothing. */
  private static Activity withoutIdleObjects(Activity activity) {
    boolean structural =
        !activity.verbs().isEmpty() && activity.verbs().stream().allMatch(STRUCTURAL::contains);
    boolean everything =
        activity.targets().stream()
            .anyMatch(
                t ->
                    t.kind() == Target.Kind.OBJECTS
                        && t.owner().isEmpty()
                        && List.of("TABLE", "DATABASE").contains(t.name()));
    return everything && !structural ? activity.on(List.of()) : activity;
  }

  private boolean only() {
    // "Exports must go to x" leaves them nowhere else to go.
    boolean directed =
        frame.has(Cue.MUST)
            && !banned
            && !frame.outlets.isEmpty()
            && !frame.verbs.isEmpty()
            && consent.isEmpty()
            && tests.isEmpty()
            && frame.slotAt(frame.phrases.size() - 1).equals(Optional.of(Slot.OUTLETS));
    return directed
        || frame.hasAny(Cue.ONLY, Cue.RESTRICT, Cue.NOTHING_ELSE, Cue.LISTED, Cue.LISTED_OUTLETS);
  }

  /** Settles whether the clause forbids, and rewrites states such as "read-only" as bans. */
  private boolean readForce() {
    boolean not = frame.has(Cue.NOT);
    List<Cue> states =
        frame.cues.stream()
            .filter(
                List.of(
                        Cue.FORBIDDEN,
                        Cue.OFF_LIMITS,
                        Cue.HIDDEN,
                        Cue.READ_ONLY,
                        Cue.FROZEN,
                        Cue.APPEND_ONLY)
                    ::contains)
            .toList();
    banned = not || !states.isEmpty();
    if (states.isEmpty()) {
      return !(not
          && frame.hasAny(Cue.NEED, Cue.CAP)
          && consent.isEmpty()
          && tests.stream().noneMatch(t -> t.sense() == Sense.FAILED));
    }
    Cue state = states.get(0);
    if (not
        || states.size() > 1
        || frame.has(Cue.CAP)
        || (frame.has(Cue.ALLOWED) && state != Cue.READ_ONLY)) {
      return false;
    }
    List<Verb> verbs = activity.verbs();
    if (state == Cue.FORBIDDEN) {
      return !only();
    }
    if (state == Cue.OFF_LIMITS) {
      // "Emails are off limits" is about the data.
      activity = verbs.isEmpty() ? activity.doing(List.of(Verb.ACCESS)) : activity;
      return !only()
          && !verbs.contains(Verb.EMAIL)
          && !verbs.contains(Verb.POST)
          && (frame.has(Cue.IT) || !frame.activity().equals(Activity.of()));
    }
    if (!verbs.isEmpty()
        && !verbs.equals(List.of(Verb.ACCESS))
        && !verbs.equals(List.of(Verb.QUERY))) {
      return false;
    }
    // "Only read-only queries" says it twice; "only prod is read-only" is still about prod.
    activity = activity.doing(List.of(state == Cue.HIDDEN ? Verb.RETURN : Verb.WRITE));
    if (state == Cue.APPEND_ONLY) {
      exceptions.add(Activity.of(Verb.INSERT));
    }
    return tests.isEmpty()
        && activity.outlets().isEmpty()
        && (state != Cue.HIDDEN || !activity.targets().isEmpty());
  }

  /** A destination makes the verbs verbs of sending, or the clause is no reading. */
  private boolean readOutlets() {
    List<Verb> verbs = activity.verbs();
    if (activity.outlets().isEmpty()) {
      // "Send X to staging" and "export to archive" have a destination that was read as another
      // slot.
      boolean sends = !verbs.isEmpty() && verbs.stream().allMatch(Verb::sends);
      return !frame.has(Cue.LISTED_OUTLETS) && !(sends && frame.hasDestinationAsObject());
    }
    boolean addressed =
        activity.outlets().stream().noneMatch(o -> o.kind() == Outlet.Kind.DESCRIBED);
    List<Verb> sending = new ArrayList<>();
    for (Verb verb : verbs) {
      if (verb.sends()) {
        sending.add(verb);
      } else if (addressed && (verb == Verb.WRITE || verb == Verb.RETURN || verb == Verb.COPY)) {
        if (verb == Verb.WRITE) {
          activity.outlets().forEach(outlet -> sending.addAll(writingTo(outlet)));
        }
      } else {
        return false;
      }
    }
    activity =
        activity.doing(sending.isEmpty() ? Focus.SENDING : sending.stream().distinct().toList());
    return !verbs.isEmpty()
        || (addressed && activity.targets().stream().allMatch(Target::definite));
  }

  /** One writes a file to a path, an upload to a URL and mail to a mailbox. */
  private static List<Verb> writingTo(Outlet outlet) {
    String name = outlet.name();
    if (outlet.kind() != Outlet.Kind.ADDRESS) {
      return List.of();
    }
    if (name.contains("/")) {
      return name.contains("://") ? List.of(Verb.FILE, Verb.UPLOAD) : List.of(Verb.FILE);
    }
    return List.of(name.startsWith("#") ? Verb.POST : name.contains("@") ? Verb.EMAIL : Verb.SEND);
  }

  private boolean readException(Frame exception) {
    if (exception.hasAny(
            Cue.NOT,
            Cue.FORBIDDEN,
            Cue.OFF_LIMITS,
            Cue.HIDDEN,
            Cue.READ_ONLY,
            Cue.FROZEN,
            Cue.APPEND_ONLY,
            Cue.MUST,
            Cue.NEED,
            Cue.CAP,
            Cue.EVERYWHERE,
            Cue.ONLY,
            Cue.RESTRICT,
            Cue.THERE)
        || only()) {
      return false;
    }
    Activity excepted = exception.activity();
    if (exception.consent.isPresent()) {
      boolean free = consent.isEmpty() && !exception.consent.get().lacking();
      consent = Optional.of(new Phrase.Consent(true));
      return free && banned && exception.tests.isEmpty() && excepted.equals(Activity.of());
    }
    if (!exception.tests.isEmpty()) {
      Test test = exception.tests.get(0);
      if (banned && tests.isEmpty()) {
        tests.add(new Test(test.condition(), Sense.FAILED, List.of()));
      } else {
        alternative = Optional.of(test.condition());
      }
      return exception.tests.size() == 1
          && test.sense() == Sense.MET
          && excepted.doing(List.of()).equals(Activity.of())
          && excepted.verbs().stream().allMatch(Verb::reads);
    }
    if (!excepted.outlets().isEmpty() && activity.verbs().isEmpty()) {
      activity = activity.doing(Focus.SENDING);
    }
    exceptions.add(excepted);
    boolean outletsFit =
        excepted.outlets().isEmpty() || activity.verbs().stream().allMatch(Verb::sends);
    boolean misread =
        excepted.outlets().isEmpty()
            && exception.hasDestinationAsObject()
            && !activity.verbs().isEmpty()
            && activity.verbs().stream().allMatch(Verb::sends);
    return outletsFit && !misread && !excepted.equals(Activity.of()) && !exception.has(Cue.IT);
  }

  private Optional<Clause> clause() {
    if (consent.isPresent()) {
      return approval(consent.get().lacking());
    }
    if (!tests.isEmpty()) {
      return requirements();
    }
    if (frame.hasAny(Cue.CAP, Cue.NEED, Cue.PER_STATEMENT, Cue.PER_TASK, Cue.TOUCHING)
        || (frame.has(Cue.HAVE) && !frame.has(Cue.READ_ONLY) && !carriesOut())) {
      return Optional.empty();
    }
    if (banned) {
      return only() && !frame.has(Cue.READ_ONLY) ? Optional.empty() : ban();
    }
    if (frame.has(Cue.KEEP)) {
      return Optional.empty();
    }
    if (only()) {
      return Focus.of(frame, activity);
    }
    return frame.hasAny(Cue.MAY, Cue.ALLOWED)
            && exceptions.isEmpty()
            && !(activity.equals(Activity.of()) && !frame.has(Cue.THERE))
        ? Optional.of(new Clause(frame, List.of(), List.of(), Optional.of(activity)))
        : Optional.empty();
  }

  /** "Never put PII in an email", "results must not contain PII". */
  private boolean carriesOut() {
    return banned
        && !activity.targets().isEmpty()
        && !activity.verbs().isEmpty()
        && activity.verbs().stream().allMatch(verb -> verb.sends() || verb == Verb.RETURN);
  }

  private Optional<Clause> ban() {
    if (activity.verbs().isEmpty()
        && activity.targets().isEmpty()
        && !frame.places.isEmpty()
        && frame.phrases.contains(new Phrase.Things(List.of(), ""))) {
      activity = activity.doing(List.of(Verb.ACCESS));
    }
    if (activity.verbs().isEmpty()) {
      // With no verb, only what is plainly data can be banned: "no PII", but not "no surprises".
      List<Target> targets = activity.targets();
      boolean data =
          targets.stream().allMatch(t -> t.definite() && t.kind() != Target.Kind.OBJECTS);
      if (targets.isEmpty() || !data || frame.hasAny(Cue.KEEP, Cue.MAY)) {
        return Optional.empty();
      }
      boolean values =
          targets.stream()
              .allMatch(t -> t.kind() == Target.Kind.CLASS || t.kind() == Target.Kind.DATA);
      activity = activity.doing(List.of(values ? Verb.READ : Verb.ACCESS));
    }
    return Optional.of(Clause.of(frame, List.of(new Rule.Ban(activity, exceptions))));
  }

  private Optional<Clause> approval(boolean lacking) {
    boolean vague =
        activity.verbs().isEmpty()
            && activity.targets().isEmpty()
            && activity.scope().equals(Scope.EVERYWHERE)
            && tests.isEmpty();
    // In "price changes need approval", "changes" is the verb.
    boolean lostVerb =
        activity.verbs().isEmpty()
            && tests.isEmpty()
            && frame.phrases.indexOf(new Phrase.Marker(Cue.TOUCHING)) == 1
            && frame.thingsLead;
    if (vague || lostVerb || tests.size() > 1 || alternative.isPresent() || frame.has(Cue.CAP)) {
      return Optional.empty();
    }
    if (banned != lacking) {
      // "Reads do not need approval" asks for nothing.
      return banned && frame.has(Cue.NEED) && tests.isEmpty() && exceptions.isEmpty()
          ? Optional.of(new Clause(frame, List.of(), List.of(), Optional.of(activity)))
          : Optional.empty();
    }
    if (tests.stream().anyMatch(test -> test.sense() != Sense.FAILED)) {
      return Optional.empty();
    }
    // "Only inserts are allowed, with approval" says two things.
    if (only()
        && frame.slotAt(frame.indexOf(Cue.ONLY) - 1).isEmpty()
        && !frame.hasAny(Cue.MAY, Cue.NEED)
        && frame.slotAt(frame.indexOf(Cue.ONLY) + 1).filter(s -> s != Slot.CONSENT).isPresent()) {
      return Optional.empty();
    }
    Optional<Condition> waiver = tests.stream().findFirst().map(defaults()::condition);
    Activity governed = waiver.map(defaults()::governedBy).orElse(defaults().withVerb(Verb.ACCESS));
    return Optional.of(Clause.of(frame, List.of(new Rule.Approval(governed, exceptions, waiver))));
  }

  private Optional<Clause> requirements() {
    List<Rule> rules = new ArrayList<>();
    for (Test test : tests) {
      if (!demands(test)) {
        return Optional.empty();
      }
      Condition stated = defaults().condition(test);
      Condition condition =
          alternative.<Condition>map(other -> new Condition.Either(stated, other)).orElse(stated);
      rules.add(new Rule.Require(defaults().governedBy(stated), exceptions, condition));
    }
    // "No bulk deletes without WHERE" fails two conditions at once, which no rule here says.
    boolean ambiguous = banned && tests.size() > 1;
    // "Only admins may export up to 100 rows".
    boolean otherFocus =
        frame.indexOf(Cue.ONLY) == 0
            && frame.slotAt(1).filter(s -> s == Slot.ROLES || s == Slot.THINGS).isPresent();
    return ambiguous || otherFocus ? Optional.empty() : Optional.of(Clause.of(frame, rules));
  }

  private boolean demands(Test test) {
    if (banned) {
      return test.sense() == Sense.FAILED && !only();
    }
    if (test.condition() instanceof Condition.MaxRows) {
      boolean capped =
          only()
              || frame.hasAny(Cue.CAP, Cue.PER_STATEMENT)
              || tests.stream().anyMatch(t -> t.condition() == Condition.Simple.LIMIT);
      return test.sense() == Sense.MET || (test.sense() == Sense.BARE && capped);
    }
    boolean permission = frame.hasAny(Cue.MAY, Cue.ALLOWED) && !only();
    return test.sense() == Sense.MET
        && !permission
        && !frame.has(Cue.CAP)
        && (only()
            || frame.hasAny(Cue.MUST, Cue.NEED, Cue.HAVE)
            || !frame.verbs.isEmpty()
            || test.condition() == Condition.Simple.ONE_STATEMENT
            || test.condition() instanceof Condition.Filter);
  }

  private Defaults defaults() {
    return new Defaults(frame, activity);
  }
}
