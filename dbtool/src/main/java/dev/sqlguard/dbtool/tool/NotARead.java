package dev.sqlguard.dbtool.tool;

import dev.sqlguard.dbtool.run.Sql;
import dev.sqlguard.features.sql.Effect;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.v1.CheckResponse;
import org.jspecify.annotations.Nullable;

/** Tells the agent why {@code query_db} does not take a statement for a read. */
final class NotARead {
  private NotARead() {}

  static Refusal refusal(Sql sql, @Nullable CheckResponse check) {
    Effect effect = sql.analysis().effects().get(0);
    String what = (effect.keyword() + " " + effect.detail()).strip();
    if (effect.operation() == Operation.UNKNOWN) {
      return new Refusal(
          "Not run: query_db runs only what is proved to be a read, and this is not: " + what,
          "Check the syntax and the names of functions. Use built-in functions of this dialect.",
          check);
    }
    return new Refusal(
        "Not run: query_db is read-only, and this is not a plain read: " + what,
        effect.operation().writes()
            ? "Use execute_sql if you have it and the user asked for this change."
            : "Each call is a transaction and a session of its own. Qualify names instead of USE.",
        check);
  }
}
