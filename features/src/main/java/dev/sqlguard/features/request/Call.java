package dev.sqlguard.features.request;

import java.util.List;

/**
 * An action with its arguments sorted by role.
 *
 * @param database {@code args.database}, or empty
 * @param sql the arguments under the SQL keys
 * @param others every other scalar but bind values and the database
 */
public record Call(
    String tool, String database, List<Argument> sql, Binds binds, List<Argument> others) {
  /** The same call, with its database under another name. */
  public Call on(String name) {
    return new Call(tool, name, sql, binds, others);
  }
}
