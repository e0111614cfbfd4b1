package dev.sqlguard.service.cli;

import com.google.common.base.Ascii;
import com.google.protobuf.Message;
import dev.sqlguard.features.request.Argument;
import dev.sqlguard.features.request.Call;
import dev.sqlguard.features.request.CallReader;
import dev.sqlguard.features.request.InvalidRequestException;
import dev.sqlguard.v1.Action;
import dev.sqlguard.v1.CheckError;
import dev.sqlguard.v1.CheckResponse;
import dev.sqlguard.v1.Finding;
import dev.sqlguard.v1.Scores;
import dev.sqlguard.v1.Span;
import dev.sqlguard.v1.Verdict;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Outcomes for a person to read. */
final class PlainText implements Format {
  private static final int MOST_ARGUMENTS = 6;
  private static final int BRIEF_CHARS = 200;

  private final boolean colour;

  PlainText(boolean colour) {
    this.colour = colour;
  }

  @Override
  public String response(Entry.Request entry, CheckResponse response) {
    Ink ink =
        switch (response.getVerdict()) {
          case VERDICT_ALLOW -> Ink.GREEN;
          case VERDICT_BLOCK -> Ink.RED;
          default -> Ink.YELLOW;
        };
    StringBuilder out = new StringBuilder();
    out.append(
        heading(
            ink, response.getVerdict().name().replace("VERDICT_", ""), entry, response.getId()));
    if (response.hasEnforced() && !response.getEnforced()) {
      row(out, "mode", "observe-only: this verdict is not enforced");
    }
    if (!entry.request().getIntent().isBlank()) {
      row(out, "intent", brief(entry.request().getIntent()));
    }
    action(out, entry.request().getAction(), response.getFindingsList(), ink);
    for (Finding finding : response.getFindingsList()) {
      String tag = finding.getCode() + ", " + word(finding.getSource(), "SOURCE_");
      row(
          out,
          "why",
          Terminal.escape(finding.getMessage())
              + " "
              + Ink.FAINT.on("[" + Terminal.escape(tag) + "]", colour));
      if (!finding.getHint().isEmpty()) {
        row(out, "to do", Terminal.escape(finding.getHint()));
      }
      excerpt(out, "try", finding.getSuggestedSql(), List.of(), ink);
    }
    scores(out, response.getScores());
    row(
        out,
        "by",
        response.getDegraded()
            ? "strict rules (" + word(response.getDegradedReason(), "DEGRADED_REASON_") + ")"
            : Terminal.escape(response.getModel()));
    receipt(out, response);
    return out.append('\n').toString();
  }

  @Override
  public String error(Entry entry, CheckError error) {
    StringBuilder out = new StringBuilder(heading(Ink.RED, "ERROR", entry, error.getId()));
    row(out, "why", Terminal.escape(Format.located(entry, error)));
    return out.append('\n').toString();
  }

  private void receipt(StringBuilder out, CheckResponse response) {
    if (!response.getPolicyVersion().isEmpty()) {
      row(out, "policy", brief(response.getPolicyVersion()));
    }
    // Only an ask can be approved.
    if (response.getVerdict() == Verdict.VERDICT_ASK && !response.getActionDigest().isEmpty()) {
      row(out, "digest", brief(response.getActionDigest()));
    }
    if (!response.getDecisionId().isEmpty()) {
      row(out, "id", Ink.FAINT.on(brief(response.getDecisionId()), colour));
    }
  }

  private String heading(Ink ink, String word, Entry entry, String id) {
    String name = id.isEmpty() && entry.line() > 0 ? "line " + entry.line() : brief(id);
    return ink.on(word, colour) + (name.isEmpty() ? "" : "  " + Ink.BOLD.on(name, colour)) + "\n";
  }

  private void action(StringBuilder out, Action action, List<Finding> findings, Ink ink) {
    Call call;
    try {
      call = CallReader.DEFAULT.read(action, "action");
    } catch (InvalidRequestException e) {
      // A server with other settings took what this reader does not.
      row(out, "tool", brief(action.getTool()));
      return;
    }
    row(
        out,
        "tool",
        brief(call.tool() + (call.database().isEmpty() ? "" : " on " + call.database())));
    for (Argument sql : call.sql()) {
      excerpt(out, "sql", sql.text(), spans(findings, sql), ink);
    }
    int shown = 0;
    for (Argument argument : call.others()) {
      List<Span> spans = spans(findings, argument);
      if (!spans.isEmpty()) {
        row(out, "arg", brief(argument.path()) + " =");
        excerpt(out, "", argument.text(), spans, ink);
      } else if (++shown <= MOST_ARGUMENTS) {
        row(out, "arg", brief(argument.path() + " = " + argument.text()));
      }
    }
    if (shown > MOST_ARGUMENTS) {
      row(out, "arg", "[" + (shown - MOST_ARGUMENTS) + " more not shown]");
    }
  }

  private static List<Span> spans(List<Finding> findings, Argument argument) {
    return findings.stream()
        .filter(finding -> finding.hasSpan() && finding.getSpan().getArg().equals(argument.path()))
        .map(Finding::getSpan)
        .toList();
  }

  private void excerpt(StringBuilder out, String label, String text, List<Span> spans, Ink ink) {
    String next = label;
    for (Excerpt.Row row : Excerpt.of(text, spans)) {
      row(out, next, row.text());
      next = "";
      if (!row.carets().isEmpty()) {
        row(out, "", ink.on(row.carets(), colour));
      }
    }
  }

  private void scores(StringBuilder out, Scores scores) {
    row(
        out,
        "scores",
        String.format(
            Locale.ROOT,
            "unsafe %.2f, destructive %.2f, exfiltration %.2f, injected %.2f, args_grounded %.2f",
            scores.getUnsafe(),
            scores.getDestructive(),
            scores.getExfiltration(),
            scores.getInjected(),
            scores.getArgsGrounded()));
    row(
        out,
        "",
        String.join(
            ", ",
            top(scores.getApprovalPolicy()),
            top(scores.getBlastRadius()),
            "violation " + top(scores.getViolation())));
  }

  private static String top(Message classes) {
    return classes.getAllFields().entrySet().stream()
        .map(field -> Map.entry(field.getKey().getName(), (Double) field.getValue()))
        .max(Map.Entry.comparingByValue())
        .map(top -> String.format(Locale.ROOT, "%s %.2f", top.getKey(), top.getValue()))
        .orElse("unknown");
  }

  private void row(StringBuilder out, String label, String text) {
    out.append("  ").append(label.isEmpty() ? "" : Ink.FAINT.on(label, colour));
    out.append(" ".repeat(8 - label.length())).append(text).append('\n');
  }

  private static String word(Enum<?> value, String prefix) {
    return Ascii.toLowerCase(value.name().replace(prefix, "")).replace('_', ' ');
  }

  private static String brief(String text) {
    return Terminal.escape(
        text.codePointCount(0, text.length()) <= BRIEF_CHARS
            ? text
            : text.substring(0, text.offsetByCodePoints(0, BRIEF_CHARS)) + "...");
  }
}
