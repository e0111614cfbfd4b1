package dev.sqlguard.features.constraint;

import dev.sqlguard.features.Situation;
import dev.sqlguard.features.constraint.Deed.Kind;
import dev.sqlguard.features.flow.Flow;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Effect.ObjectKind;
import dev.sqlguard.features.sql.Statement;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;

/** Says whether a deed falls under a verb: by {@link Coverage}, and by what the verb is said of. */
final class Verbs {
  private static final Set<ObjectKind> HOLD_DATA =
      Set.of(ObjectKind.TABLE, ObjectKind.SCHEMA, ObjectKind.DATABASE);

  private final Situation situation;
  private final Flow flow;
  private final IdentityHashMap<Statement, Map<Verb, Truth>> syntax = new IdentityHashMap<>();

  Verbs(Situation situation, Flow flow) {
    this.situation = situation;
    this.flow = flow;
  }

  /** With {@code capped}, the rule limits the rows of the activity instead of banning it. */
  Truth match(Verb verb, Activity activity, Deed deed, boolean capped) {
    Kind kind = deed.kind();
    if (Coverage.isSyntax(verb) || (verb == Verb.RENAME && kind == Kind.ALTER)) {
      return deed.site()
          .statement()
          .map(statement -> uses(statement, verb))
          .orElse(Truth.maybeIf(kind == Kind.UNKNOWN));
    }
    if (kind == Kind.UNKNOWN) {
      // SQL may write a file, but sends no mail.
      return Truth.maybeIf(
          deed.site().statement().isEmpty()
              || !verb.sends()
              || verb == Verb.EXPORT
              || verb == Verb.FILE);
    }
    Truth covered = Coverage.of(verb, kind);
    boolean ofTargets = !activity.targets().isEmpty();
    boolean ofObjects = activity.targets().stream().anyMatch(t -> t.kind() == Target.Kind.OBJECTS);
    return switch (verb) {
      case EXPORT -> exports(activity, deed, capped);
      case RETURN -> returns(kind, ofTargets, capped);
      // Sending is no use of the database, but may be one of some data.
      case ACCESS -> kind.sends() && !ofTargets ? Truth.NO : covered;
      case REMOVE -> removes(deed, ofObjects);
      case ADD, CREATE -> creates(verb, deed, ofTargets, ofObjects);
      // "Do not alter prices" may be everyday English.
      case ALTER -> ofTargets && !ofObjects ? covered : Truth.of(kind == Kind.ALTER);
      case DESTROY -> kind == Kind.DROP && !holdsData(deed) ? Truth.MAYBE : covered;
      default -> covered;
    };
  }

  private Truth uses(Statement statement, Verb verb) {
    return syntax
        .computeIfAbsent(statement, unused -> new EnumMap<>(Verb.class))
        .computeIfAbsent(verb, unused -> Syntax.uses(statement, verb));
  }

  private static Truth returns(Kind kind, boolean ofTargets, boolean capped) {
    if (kind.sends()) {
      return capped ? Truth.maybeIf(ofTargets) : Truth.of(ofTargets);
    }
    return capped && kind == Kind.SCAN ? Truth.YES : Coverage.of(Verb.RETURN, kind);
  }

  private static Truth removes(Deed deed, boolean ofObjects) {
    Truth covered = Coverage.of(Verb.REMOVE, deed.kind());
    if (deed.kind() == Kind.DROP) {
      return ofObjects || holdsData(deed) ? Truth.YES : covered;
    }
    // "Never delete a table" may or may not mean its rows.
    return ofObjects ? covered.and(Truth.MAYBE) : covered;
  }

  private static Truth creates(Verb verb, Deed deed, boolean ofTargets, boolean ofObjects) {
    if (deed.kind() == Kind.INSERT && (ofObjects || (verb == Verb.CREATE && !ofTargets))) {
      return Truth.NO;
    }
    boolean addsPart =
        ofObjects
            && deed.kind() == Kind.ALTER
            && deed.site().statement().filter(s -> Syntax.says(s, "add")).isPresent();
    return addsPart ? Truth.YES : Coverage.of(verb, deed.kind());
  }

  private Truth exports(Activity activity, Deed deed, boolean capped) {
    boolean ofTargets = !activity.targets().isEmpty();
    if (deed.kind() == Kind.REVEAL && activity.outlets().isEmpty() && !flow.leaves()) {
      // Rows handed to an agent have left the database, so a cap on exporting some data covers
      // them.
      return capped
          ? Truth.of(ofTargets).or(Truth.MAYBE)
          : Truth.maybeIf(ofTargets && flow.volume() == Flow.Volume.BULK);
    }
    boolean carriesData =
        !deed.item().equals(Deed.Item.NOTHING) || !situation.act().scripts().isEmpty();
    if ((deed.kind() == Kind.MAIL || deed.kind() == Kind.MESSAGE) && ofTargets && carriesData) {
      return Truth.YES;
    }
    // A file with nothing from the database in it is hardly an export.
    Truth covered = Coverage.of(Verb.EXPORT, deed.kind());
    return carriesData || !flow.tables().isEmpty() ? covered : covered.and(Truth.MAYBE);
  }

  private static boolean holdsData(Deed deed) {
    return deed.site().effect().map(Effect::kind).filter(HOLD_DATA::contains).isPresent();
  }
}
