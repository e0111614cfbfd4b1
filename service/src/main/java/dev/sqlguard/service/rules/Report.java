package dev.sqlguard.service.rules;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.request.Argument;
import dev.sqlguard.features.request.Call;
import dev.sqlguard.v1.Finding;
import java.util.ArrayList;
import java.util.List;

/** Collects the findings for one action. */
final class Report {
  // More of one code would tell the reader nothing new, and a script can have hundreds.
  private static final int MOST_OF_A_CODE = 5;
  private static final int QUOTED_CHARS = 160;

  private final Call call;
  private final List<Finding> findings = new ArrayList<>();
  private final Multiset<String> codes = HashMultiset.create();

  Report(Call call) {
    this.call = call;
  }

  void add(Finding.Builder finding) {
    if (codes.add(finding.getCode(), 1) < MOST_OF_A_CODE) {
      findings.add(finding.build());
    }
  }

  /** Adds a finding about {@code span} of the argument {@code arg}. */
  void add(Finding.Builder finding, String arg, Span span) {
    if (codes.count(finding.getCode()) >= MOST_OF_A_CODE) {
      return;
    }
    for (Argument argument : Iterables.concat(call.sql(), call.others())) {
      String text = argument.text();
      if (argument.path().equals(arg) && span.start() < span.end() && span.end() <= text.length()) {
        finding
            .getSpanBuilder()
            .setArg(arg)
            .setStart(text.codePointCount(0, span.start()))
            .setEnd(text.codePointCount(0, span.end()));
        break;
      }
    }
    add(finding);
  }

  boolean has(Code code) {
    return codes.contains(code.name());
  }

  List<Finding> findings() {
    return findings;
  }

  /** Users' text, short enough for a message. */
  static String brief(String text) {
    return text.codePointCount(0, text.length()) <= QUOTED_CHARS
        ? text
        : text.substring(0, text.offsetByCodePoints(0, QUOTED_CHARS)) + "...";
  }
}
