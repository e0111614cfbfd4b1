package dev.sqlguard.dbtool.tool;

import dev.sqlguard.v1.CheckResponse;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts a question to the person, and turns anything but a yes into a refusal. */
final class Approvals {
  private static final Logger LOG = LoggerFactory.getLogger(Approvals.class);

  private Approvals() {}

  static void require(Client client, Prompt prompt, CheckResponse check) throws Refusal {
    Client.Answer answer = client.ask(prompt.text());
    LOG.info("approval of decision {}: {}", check.getDecisionId(), answer);
    String why =
        switch (answer) {
          case APPROVED -> "";
          case DECLINED -> "the user declined it";
          case DISMISSED -> "the user dismissed the request for approval";
          case TIMED_OUT -> "nobody answered the request for approval in time";
          case FAILED -> "the client failed to ask for approval";
        };
    if (!why.isEmpty()) {
      throw new Refusal(
          "Not run: " + why + ".",
          "Do not send it again, or reword it, unless the user tells you to.",
          check);
    }
  }

  /** A refusal that leads with the guard's first reason. */
  static Refusal held(String what, String hint, CheckResponse check) {
    String reason = check.getFindingsCount() == 0 ? "" : " " + check.getFindings(0).getMessage();
    return new Refusal("Not run: " + what + "." + reason, hint, check);
  }

  static Refusal blocked(CheckResponse check) {
    return held(
        "the guard blocked it",
        "A block cannot be approved. Follow the findings' hints, or tell the user.",
        check);
  }

  /** False in observe-only mode. A server that does not say is enforcing. */
  static boolean enforced(CheckResponse check) {
    return !check.hasEnforced() || check.getEnforced();
  }
}
