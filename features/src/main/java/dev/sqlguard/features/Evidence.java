package dev.sqlguard.features;

import dev.sqlguard.features.constraint.Ruling;
import dev.sqlguard.features.environment.Environment;
import dev.sqlguard.features.flow.Flow;
import dev.sqlguard.features.grounding.Grounding;
import java.util.List;

/** Everything that analysis can say of a request. It holds facts and no verdict. */
public record Evidence(
    Situation situation,
    Environment environment,
    Flow flow,
    Grounding grounding,
    List<Ruling> rulings) {

  public Act act() {
    return situation.act();
  }
}
