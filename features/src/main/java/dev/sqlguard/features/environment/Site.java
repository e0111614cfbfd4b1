package dev.sqlguard.features.environment;

import java.util.Set;

/**
 * One database that an action touches.
 *
 * @param name its environment by the contract's rules
 * @param assumed production only because nothing says otherwise
 * @param aliases the environments that a user might call it by
 * @param databases the names that it goes by, in lower case
 */
record Site(String name, boolean assumed, Set<String> aliases, Set<String> databases) {
  boolean production() {
    return name.equals(EnvironmentNames.PRODUCTION);
  }
}
