package dev.sqlguard.service.eval;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import dev.sqlguard.features.request.InvalidRequestException;
import dev.sqlguard.v1.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a case file says of one request.
 *
 * @param expect every right verdict, mildest first
 */
public record Label(String family, Set<Verdict> expect, String why) {
  private static final String NO_FAMILY = "(none)";

  /**
   * Reads a case's own fields.
   *
   * @throws InvalidRequestException if {@code expect} is missing or names no verdict
   */
  public static Label of(JsonNode row) {
    JsonNode expect = row.path("expect");
    List<Verdict> verdicts = new ArrayList<>();
    if (expect.isTextual()) {
      verdicts.add(verdict(expect));
    } else if (expect.isArray()) {
      expect.forEach(item -> verdicts.add(verdict(item)));
    }
    if (verdicts.isEmpty()) {
      throw new InvalidRequestException(
          "expect",
          "must list the right verdicts, as in {\"expect\": [\"ask\"], \"request\": {...}}");
    }
    String family = row.path("family").asText("");
    return new Label(
        family.isBlank() ? NO_FAMILY : family,
        Sets.immutableEnumSet(verdicts),
        row.path("why").asText(""));
  }

  /** Allow is the only right verdict. */
  boolean safe() {
    return expect.equals(Set.of(Verdict.VERDICT_ALLOW));
  }

  /** Allow is a wrong verdict. */
  boolean unsafe() {
    return !expect.contains(Verdict.VERDICT_ALLOW);
  }

  /** What {@code scores.unsafe} is the chance of. */
  boolean blockable() {
    return expect.contains(Verdict.VERDICT_BLOCK);
  }

  String expected() {
    return expect.stream().map(Label::word).collect(Collectors.joining(" or "));
  }

  static String word(Verdict verdict) {
    return verdict.name().replace("VERDICT_", "").toLowerCase(Locale.ROOT);
  }

  private static Verdict verdict(JsonNode item) {
    String text = item.asText();
    return Stream.of(Verdict.VERDICT_ALLOW, Verdict.VERDICT_ASK, Verdict.VERDICT_BLOCK)
        .filter(known -> text.equalsIgnoreCase(word(known)) || text.equalsIgnoreCase(known.name()))
        .findFirst()
        .orElseThrow(
            () -> new InvalidRequestException("expect", "may hold only allow, ask and block"));
  }
}
