package dev.sqlguard.features.grounding;

import dev.sqlguard.features.Act;
import dev.sqlguard.features.flow.Flow;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.text.Phrases;
import dev.sqlguard.features.text.Words;
import dev.sqlguard.features.text.Words.Word;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The everyday words for what an action does. */
final class Verbs {
  private Verbs() {}

  /** One list of words for each kind of thing that the action does. */
  static List<Phrases> of(Act act, Flow flow) {
    Set<Phrases> verbs = new LinkedHashSet<>();
    for (Effect effect : act.effects()) {
      switch (effect.operation()) {
        case DELETE, TRUNCATE, DROP -> verbs.add(Cues.REMOVES);
        case UPDATE, ALTER, SETTING -> verbs.add(Cues.CHANGES);
        case INSERT, CREATE -> verbs.add(Cues.ADDS);
        case PRIVILEGE -> verbs.add(Cues.GRANTS);
        case EXPORT -> verbs.add(Cues.SENDS);
        default -> {}
      }
    }
    if (flow.leaves() && flow.channel() != Flow.Channel.OTHER) {
      verbs.add(Cues.SENDS);
    } else if (act.scripts().isEmpty()) {
      List<Word> tool = Words.split(act.call().tool());
      for (Phrases kind : List.of(Cues.REMOVES, Cues.CHANGES, Cues.ADDS, Cues.GRANTS)) {
        if (kind.in(tool)) {
          verbs.add(kind);
        }
      }
    }
    return List.copyOf(verbs);
  }
}
