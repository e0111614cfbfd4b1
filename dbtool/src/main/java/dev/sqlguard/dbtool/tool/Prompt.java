package dev.sqlguard.dbtool.tool;

import com.google.common.base.Splitter;
import dev.sqlguard.dbtool.run.Estimate;
import dev.sqlguard.dbtool.run.Login;
import dev.sqlguard.service.cli.Terminal;
import dev.sqlguard.v1.CheckResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * The question put to a person, as plain text. The agent wrote much of it, so every line of the
 * statement stands behind a bar, and all else is one escaped line: none can pass for ours.
 */
final class Prompt {
  private final List<String> lines = new ArrayList<>();

  Prompt(String kind, Login login, String statement) {
    String name = login.database().isEmpty() ? "" : " \"" + login.database() + "\"";
    line("Run this " + kind + " on the " + login.product() + " database" + name + "?");
    line("");
    Splitter.on('\n').split(statement).forEach(text -> line("    | " + text));
    line("");
  }

  Prompt purpose(Brief brief, String intent) {
    if (!brief.task().isBlank()) {
      line("Task: " + brief.task());
    }
    if (!intent.isBlank()) {
      line("The agent says, unverified: " + intent);
    }
    return this;
  }

  Prompt reasons(CheckResponse check) {
    line("Reasons:");
    check.getFindingsList().forEach(f -> line("- " + f.getMessage() + " (" + f.getCode() + ")"));
    if (check.getFindingsCount() == 0) {
      line("- It needs a person's approval.");
    }
    return this;
  }

  Prompt rows(Estimate estimate) {
    String rows = count(estimate.rows());
    line(
        switch (estimate.basis()) {
          case PLANNER -> "Estimate: about " + rows + ", by the planner.";
          case COUNT -> "Estimate: " + rows + ", by counting those that match now.";
          case BOUND -> "Estimate: at most " + rows + ", by the statement's form.";
          case EARLIER_RUN -> "Estimate: " + rows + ", as in an earlier run that was rolled back.";
          case NONE -> "Estimate: none can be made without running it.";
        });
    line("It is rolled back if it touches more than " + count(estimate.ceiling()) + ".");
    return this;
  }

  Prompt notes(List<String> notes) {
    notes.forEach(this::line);
    return this;
  }

  String text() {
    return String.join("\n", lines);
  }

  static String count(long rows) {
    return String.format(Locale.ROOT, rows == 1 ? "%,d row" : "%,d rows", rows);
  }

  private void line(String text) {
    lines.add(Terminal.escape(text));
  }
}
