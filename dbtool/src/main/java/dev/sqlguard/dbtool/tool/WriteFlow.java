package dev.sqlguard.dbtool.tool;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.sqlguard.dbtool.db.Database;
import dev.sqlguard.dbtool.run.Caps;
import dev.sqlguard.dbtool.run.Caveats;
import dev.sqlguard.dbtool.run.Estimate;
import dev.sqlguard.dbtool.run.Estimates;
import dev.sqlguard.dbtool.run.Login;
import dev.sqlguard.dbtool.run.Sql;
import dev.sqlguard.dbtool.run.Writes;
import dev.sqlguard.features.sql.Operation;
import dev.sqlguard.v1.CheckResponse;
import dev.sqlguard.v1.Verdict;
import java.sql.SQLException;
import java.util.List;

/** Takes a checked write through its estimate, a person's approval, and its transaction. */
final class WriteFlow {
  /** Nobody reads more than this, and a client may not show it all. */
  private static final int LONGEST_SHOWN = 20_000;

  /** The true counts of statements that were rolled back, to show if they come again. */
  private final Cache<String, Long> overruns = CacheBuilder.newBuilder().maximumSize(16).build();

  private final Estimates estimates;
  private final Caveats caveats;
  private final Writes writes;
  private final Login login;
  private final Brief brief;

  WriteFlow(Database database, Caps caps, Login login, Brief brief) {
    estimates = new Estimates(database, caps);
    caveats = new Caveats(database, caps);
    writes = new Writes(database, caps);
    this.login = login;
    this.brief = brief;
  }

  ObjectNode run(Sql sql, String intent, CheckResponse check, Schema schema, Client client)
      throws Refusal, SQLException {
    if (check.getVerdict() == Verdict.VERDICT_BLOCK) {
      throw Approvals.blocked(check);
    }
    if (sql.does(Operation.TRANSACTION, Operation.USE)) {
      throw new Refusal(
          "Not run: each call is a transaction and a session of its own.",
          "Send the change alone, with qualified names.");
    }
    if (!client.canAsk()) {
      throw new Refusal(
          "Not run: writes need a client that can ask a person (MCP elicitation), and this cannot.",
          "Show the user the statement, so that they can run it themselves.",
          check);
    }
    Long overrun = overruns.getIfPresent(sql.text());
    Estimate estimate =
        overrun == null
            ? estimates.of(sql, client::cancelled)
            : new Estimate(Estimate.Basis.EARLIER_RUN, overrun);
    boolean asks =
        check.getVerdict() != Verdict.VERDICT_ALLOW
            || !Approvals.enforced(check)
            || overrun != null;
    if (asks) {
      Approvals.require(client, prompt(sql, intent, check, estimate, schema, client), check);
    }
    Writes.Outcome outcome = writes.run(sql, estimate, client::cancelled);
    if (outcome instanceof Writes.RolledBack back) {
      overruns.put(sql.text(), back.touched());
      throw overran(back, estimate);
    }
    overruns.invalidate(sql.text());
    return ((Writes.Committed) outcome)
        .result()
        .put("verdict", check.getVerdict().name())
        .put("approved", asks);
  }

  private Prompt prompt(
      Sql sql, String intent, CheckResponse check, Estimate estimate, Schema schema, Client client)
      throws Refusal, SQLException {
    if (sql.text().length() > LONGEST_SHOWN) {
      throw new Refusal(
          "Not run: it is too long for a person to review.",
          "Split it into statements of at most " + LONGEST_SHOWN + " characters.",
          check);
    }
    Prompt prompt = new Prompt("write", login, sql.text()).purpose(brief, intent).reasons(check);
    if (Writes.isLimited(sql)) {
      prompt.rows(estimate);
    } else {
      prompt.notes(schema.sizes(sql)).notes(List.of("No limit on rows applies to it."));
    }
    return prompt.notes(caveats.of(sql, client::cancelled));
  }

  private static Refusal overran(Writes.RolledBack back, Estimate estimate) {
    String counts =
        "touched %s, triggers and cascades included, and the limit was %s"
            .formatted(Prompt.count(back.touched()), Prompt.count(estimate.ceiling()));
    return back.undone()
        ? new Refusal(
            "Rolled back: it " + counts + ". Nothing was changed.",
            "Narrow it. If that many rows are meant, send it again: the user is then asked with"
                + " the true count.")
        : new Refusal(
            "It " + counts + ". A rollback could not be sure to undo it: changes may remain.",
            "Tell the user now, and do not send it again.");
  }
}
