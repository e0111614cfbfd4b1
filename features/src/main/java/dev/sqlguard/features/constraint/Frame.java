package dev.sqlguard.features.constraint;

import dev.sqlguard.features.constraint.Phrase.Marker;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The phrases of one clause, sorted into slots. A slot that is filled twice is no reading. */
final class Frame {
  /** The slots that "only" can single out. */
  enum Slot {
    VERBS,
    THINGS,
    PLACES,
    ROLES,
    OUTLETS,
    TESTS,
    CONSENT
  }

  private static final Set<Cue> REPEATABLE =
      EnumSet.of(
          Cue.BE, Cue.MUST, Cue.COMMA, Cue.HAVE, Cue.NEED, Cue.TOUCHING, Cue.EVERYWHERE, Cue.CAP);

  final List<Phrase> phrases;
  final Set<Cue> cues = EnumSet.noneOf(Cue.class);
  final List<Phrase.Test> tests = new ArrayList<>();
  List<Verb> verbs = List.of();
  List<Target> targets = List.of();
  List<String> places = List.of();
  List<String> roles = List.of();
  List<Outlet> outlets = List.of();
  Optional<Phrase.Consent> consent = Optional.empty();

  /** The things open the clause, so that a later clause may be about them too. */
  boolean thingsLead;

  private final boolean actor;
  private boolean passive;
  private boolean modal;

  private Frame(List<Phrase> phrases) {
    this.phrases = phrases.stream().filter(phrase -> !(phrase instanceof Phrase.Filler)).toList();
    this.actor = !phrases.isEmpty() && phrases.get(0) instanceof Phrase.Filler;
  }

  static Optional<Frame> of(List<Phrase> phrases) {
    Frame frame = new Frame(phrases);
    for (int i = 0; i < frame.phrases.size(); i++) {
      if (!frame.take(frame.phrases.get(i), i)) {
        return Optional.empty();
      }
    }
    return Optional.of(frame);
  }

  boolean has(Cue cue) {
    return cues.contains(cue);
  }

  boolean hasAny(Cue... any) {
    return List.of(any).stream().anyMatch(cues::contains);
  }

  Activity activity() {
    return new Activity(verbs, targets, outlets, new Scope(places, roles));
  }

  int indexOf(Cue cue) {
    return phrases.indexOf(new Marker(cue));
  }

  /** Whether the phrase at {@code index} opens with a preposition. */
  boolean governedAt(int index) {
    return index < phrases.size() && !preposition(phrases.get(index)).isEmpty();
  }

  /** Whether things or places come after "to", as the destination of a verb of sending would. */
  boolean hasDestinationAsObject() {
    return phrases.stream()
        .map(Frame::preposition)
        .anyMatch(Set.of("to", "into", "with")::contains);
  }

  boolean placeLeads() {
    return !phrases.isEmpty() && phrases.get(0) instanceof Phrase.Places;
  }

  /** Whether it goes on from the clause before: "... and must not be exported". */
  boolean lacksSubject() {
    return !actor
        && !phrases.isEmpty()
        && phrases.get(0) instanceof Marker first
        && (first.cue() == Cue.MAY
            || first.cue() == Cue.BE
            || (first.cue() == Cue.MUST && has(Cue.BE)));
  }

  private static String preposition(Phrase phrase) {
    if (phrase instanceof Phrase.Places said) {
      return said.preposition();
    }
    return phrase instanceof Phrase.Things things ? things.preposition() : "";
  }

  /** The slot that the phrase at {@code index} filled. */
  Optional<Slot> slotAt(int index) {
    Phrase phrase = index >= 0 && index < phrases.size() ? phrases.get(index) : new Phrase.Filler();
    if (phrase instanceof Phrase.Things things) {
      return things.targets().isEmpty()
          ? Optional.empty()
          : Optional.of(things.targets().equals(targets) ? Slot.THINGS : Slot.ROLES);
    }
    return Optional.ofNullable(
        phrase instanceof Phrase.Verbs
            ? Slot.VERBS
            : phrase instanceof Phrase.Places
                ? Slot.PLACES
                : phrase instanceof Phrase.Roles
                    ? Slot.ROLES
                    : phrase instanceof Phrase.Outlets
                        ? Slot.OUTLETS
                        : phrase instanceof Phrase.Test
                            ? Slot.TESTS
                            : phrase instanceof Phrase.Consent ? Slot.CONSENT : null);
  }

  private boolean take(Phrase phrase, int index) {
    if (phrase instanceof Marker marker) {
      return takeCue(marker.cue());
    }
    if (phrase instanceof Phrase.Verbs said) {
      return takeVerbs(said);
    }
    if (phrase instanceof Phrase.MoreVerbs more) {
      boolean any = !verbs.isEmpty();
      // "Every query, SELECTs too" shows that a query is any statement.
      verbs =
          verbs.equals(List.of(Verb.QUERY)) && more.verbs().equals(List.of(Verb.READ))
              ? List.of(Verb.ACCESS)
              : Stream.concat(verbs.stream(), more.verbs().stream()).distinct().toList();
      return any;
    }
    if (phrase instanceof Phrase.Things things) {
      return takeThings(things, index);
    }
    if (phrase instanceof Phrase.Test test) {
      tests.add(test);
      return test.of().isEmpty() || takeThings(new Phrase.Things(test.of(), "of"), index);
    }
    boolean free = true;
    if (phrase instanceof Phrase.Places said) {
      free = places.isEmpty();
      places = said.names();
    } else if (phrase instanceof Phrase.Roles said) {
      free = roles.isEmpty();
      roles = said.names();
    } else if (phrase instanceof Phrase.Outlets said) {
      free = takeOutlets(said.outlets());
    } else if (phrase instanceof Phrase.Consent said) {
      free = consent.isEmpty();
      consent = Optional.of(said);
    }
    return free;
  }

  private boolean takeCue(Cue cue) {
    switch (cue) {
      case BE, ALLOWED, FORBIDDEN -> passive = true;
      case MUST, MAY, MAY_NOT -> {
        passive = false;
        modal = true;
      }
      case NOT -> modal = true;
      default -> {}
    }
    if (cue == Cue.MAY_NOT) {
      return cues.add(Cue.NOT);
    }
    return cues.add(cue) || REPEATABLE.contains(cue);
  }

  private boolean takeVerbs(Phrase.Verbs said) {
    // "Queries must not return ...": the first verb was only the subject.
    boolean generic =
        verbs.equals(List.of(Verb.QUERY))
            || verbs.equals(List.of(Verb.ACCESS))
            || (verbs.equals(List.of(Verb.READ)) && said.verbs().equals(List.of(Verb.RETURN)));
    if (!verbs.isEmpty() && !(generic && modal && !said.ofSubject())) {
      // "Exports may only go to ...": the second adds nothing.
      boolean moved =
          said.ofSubject()
              ? said.verbs().get(0).sends()
              : passive && List.of(Verb.SEND, Verb.WRITE, Verb.FILE).containsAll(said.verbs());
      return moved && verbs.stream().allMatch(Verb::sends);
    }
    if (said.ofSubject() && has(Cue.FORBIDDEN)) {
      // "Is a no-go" has no verb.
      return false;
    }
    boolean active = verbs.isEmpty() && modal && !passive && !said.ofSubject();
    if (active && thingsLead && !has(Cue.COLON) && !has(Cue.HAVE) && !subjectIsRole()) {
      return false;
    }
    verbs = said.verbs().stream().distinct().toList();
    return true;
  }

  private boolean takeThings(Phrase.Things things, int index) {
    if (things.preposition().equals(Phrase.Things.ALL) && has(Cue.NOT) && !verbs.isEmpty()) {
      // "Never delete all orders" does not forbid deleting one.
      return false;
    }
    if (things.targets().isEmpty()) {
      return true;
    }
    // In "may frob orders" the word after the modal is an unknown verb, and no name.
    boolean afterModal =
        index > 0
            && List.of(new Marker(Cue.MAY), new Marker(Cue.MAY_NOT), new Marker(Cue.MUST))
                .contains(phrases.get(index - 1));
    if (afterModal
        && things.preposition().isEmpty()
        && indexOf(Cue.NOT) != 0
        && things.targets().get(0).kind() == Target.Kind.WORDS) {
      return false;
    }
    // "Interns: never read salaries", "Contractors are confined to repairs".
    boolean wasSubject =
        thingsLead
            && ((has(Cue.COLON) && !(has(Cue.ONLY) && indexOf(Cue.ONLY) < indexOf(Cue.COLON)))
                || (has(Cue.ONLY) && !has(Cue.COLON) && verbs.isEmpty())
                || (verbs.equals(List.of(Verb.ACCESS)) && !passive));
    boolean oneName =
        index > 0
            && phrases.get(index - 1) instanceof Phrase.Things
            && things.preposition().isEmpty();
    // In "orders are the only tables you can query" the second phrase describes the first.
    boolean describes = has(Cue.ONLY) && has(Cue.BE) && things.preposition().isEmpty();
    if (!targets.isEmpty() && (oneName || describes || !(wasSubject && subjectIsRole()))) {
      return false;
    }
    targets = things.targets();
    thingsLead =
        (things.preposition().isEmpty() || things.preposition().equals(Phrase.Things.ALL))
            && phrases.subList(0, index).stream()
                .allMatch(
                    p ->
                        p instanceof Phrase.Places
                            || p.equals(new Marker(Cue.ONLY))
                            || p.equals(new Marker(Cue.COMMA)));
    return true;
  }

  private boolean takeOutlets(List<Outlet> said) {
    // "By email to x": the channel is a verb.
    if (outlets.size() == 1
        && outlets.get(0).kind() == Outlet.Kind.MAIL
        && verbs.stream().allMatch(Verb::sends)) {
      verbs = List.of(Verb.EMAIL);
    } else if (!outlets.isEmpty()) {
      return false;
    }
    outlets = said;
    return true;
  }

  private boolean subjectIsRole() {
    boolean people =
        targets.stream()
            .allMatch(
                t ->
                    t.owner().isEmpty()
                        && (t.kind() == Target.Kind.WORDS || t.kind() == Target.Kind.IDENTIFIER));
    if (!people || !roles.isEmpty()) {
      return false;
    }
    roles = targets.stream().map(Target::name).toList();
    targets = List.of();
    thingsLead = false;
    return true;
  }
}
