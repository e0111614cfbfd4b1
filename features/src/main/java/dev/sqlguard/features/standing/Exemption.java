package dev.sqlguard.features.standing;

import java.util.Optional;

/**
 * How an action stands with an exception that is meant for its role, database and tables.
 *
 * @param obstacle why the exception does not apply, as a clause; empty when it does
 * @param production the action truly runs on production
 */
public record Exemption(Allowance allowance, Optional<String> obstacle, boolean production) {
  public boolean applies() {
    return obstacle.isEmpty();
  }

  public Exemption withheld(String why) {
    return new Exemption(allowance, Optional.of(why), production);
  }
}
