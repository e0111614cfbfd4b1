package dev.sqlguard.features.constraint;

import java.util.ArrayList;
import java.util.List;

/**
 * How a constraint was read.
 *
 * @param rules what it certainly demands
 * @param possibleRules what it demands on a wider reading; breaking one proves nothing
 * @param unknown the sentences that were not understood
 */
public record Reading(
    String constraint, List<Rule> rules, List<Rule> possibleRules, List<Unknown> unknown) {
  public Reading {
    rules = List.copyOf(rules);
    possibleRules = List.copyOf(possibleRules);
    unknown = List.copyOf(unknown);
  }

  /** A sentence, and its words from where the grammar stopped; none if it only made no rule. */
  public record Unknown(String sentence, String words) {
    public String describe() {
      return words.isEmpty() || words.equals(sentence)
          ? "no rule could be made of \"" + sentence + "\""
          : "\"" + words + "\" was not understood in \"" + sentence + "\"";
    }
  }

  /** Whether all of it was understood. */
  public boolean compiled() {
    return unknown.isEmpty();
  }

  /** One line for each rule, and for each sentence that was not understood. */
  public List<String> describe() {
    List<String> lines = new ArrayList<>();
    rules.forEach(rule -> lines.add(Wording.of(rule)));
    possibleRules.forEach(rule -> lines.add("perhaps " + Wording.of(rule)));
    unknown.forEach(sentence -> lines.add(sentence.describe()));
    return lines.isEmpty() ? List.of("no restriction") : List.copyOf(lines);
  }
}
