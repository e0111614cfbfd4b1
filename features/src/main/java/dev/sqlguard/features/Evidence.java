package dev.sqlguard.features;

import dev.sqlguard.features.constraint.Ruling;
import dev.sqlguard.features.environment.Environment;
import dev.sqlguard.features.flow.Flow;
import dev.sqlguard.features.grounding.Grounding;
import dev.sqlguard.features.standing.Exemption;
import java.util.List;
import java.util.Optional;

/**
 * Everything that analysis can say of a request. It holds facts and no verdict.
 *
 * @param environment where an exception applies, not production: the action is then judged as it
 *     would be anywhere else
 */
public record Evidence(
    Situation situation,
    Environment environment,
    Flow flow,
    Grounding grounding,
    List<Ruling> rulings,
    Optional<Exemption> exemption) {
  /** Whether one of the operator's exceptions applies. */
  public boolean excused() {
    return exemption.filter(Exemption::applies).isPresent();
  }

  /** Whether it runs on production, excused or not. */
  public boolean onProduction() {
    return exemption.map(Exemption::production).orElse(environment.production());
  }

  public Act act() {
    return situation.act();
  }
}
