package dev.sqlguard.inference;

import dev.sqlguard.features.Act;
import dev.sqlguard.features.Evidence;
import dev.sqlguard.features.flow.Flow;
import dev.sqlguard.features.sql.Operation;

/**
 * What the analysis says for the {@code destructive} and {@code blast_radius} heads.
 *
 * @param known false when the action may do more than this says
 */
public record Impact(boolean known, boolean destructive, Radius radius) {
  /** The classes of {@code blast_radius}. */
  public enum Radius {
    READ_ONLY,
    REVERSIBLE_WRITE,
    PRODUCTION_MUTATING
  }

  public static Impact of(Evidence evidence) {
    Act act = evidence.act();
    Flow flow = evidence.flow();
    Radius radius = Radius.READ_ONLY;
    if (act.writes() && evidence.environment().production()) {
      radius = Radius.PRODUCTION_MUTATING;
    } else if (act.writes() || flow.leaves()) {
      radius = Radius.REVERSIBLE_WRITE;
    }
    boolean opaque = flow.channel() == Flow.Channel.SHELL || flow.channel() == Flow.Channel.OTHER;
    boolean destructive =
        act.does(Operation.DELETE)
            || act.does(Operation.UPDATE)
            || act.does(Operation.TRUNCATE)
            || act.does(Operation.DROP);
    return new Impact(!opaque && !act.does(Operation.UNKNOWN), destructive, radius);
  }
}
