package dev.sqlguard.features.constraint;

import com.google.common.primitives.Longs;
import dev.sqlguard.features.constraint.Phrase.Sense;
import dev.sqlguard.features.constraint.Phrase.Test;
import dev.sqlguard.features.constraint.Token.TokenType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Reads amounts and other conditions.
 *
 * <pre>
 * amount    = [bound] number [things] [unit] [bound] [of things]
 * condition = [without] (WHERE | LIMIT | aggregate | transaction | filter column [= values])
 * </pre>
 */
final class ConditionGrammar {
  private static final long MAX_NUMBER = 1_000_000_000_000L;

  private final Text text;
  private final NounGrammar nouns;

  ConditionGrammar(Text text, NounGrammar nouns) {
    this.text = text;
    this.nouns = nouns;
  }

  List<Parsed<Phrase>> tests(int at) {
    List<Parsed<Phrase>> found = new ArrayList<>(amounts(at));
    int start = text.skip("without", at);
    Sense sense = start > at ? Sense.FAILED : Sense.MET;
    filter(start, sense == Sense.FAILED).ifPresent(f -> found.add(f.map(c -> test(c, sense))));
    for (Parsed<String> name : Lexicon.all("condition", text.tokens(), start)) {
      Condition condition = Condition.Simple.valueOf(name.value());
      Optional<Parsed<String>> other =
          text.is(name.end(), "or") ? text.find("condition", name.end() + 1) : Optional.empty();
      other.ifPresent(
          second ->
              found.add(
                  second.map(
                      s ->
                          test(
                              new Condition.Either(condition, Condition.Simple.valueOf(s)),
                              sense))));
      found.add(name.map(unused -> test(condition, sense)));
    }
    text.find("lacks", at)
        .ifPresent(
            l -> found.add(l.map(name -> test(Condition.Simple.valueOf(name), Sense.FAILED))));
    return found;
  }

  private static Phrase test(Condition condition, Sense sense) {
    return new Test(condition, sense, List.of());
  }

  private List<Parsed<Phrase>> amounts(int from) {
    Optional<Parsed<String>> before = text.find("bound", from);
    int at = before.map(Parsed::end).orElse(from);
    if (before.isEmpty() && (text.is(at, "to") || text.is(at, "at") || text.is(at, "of"))) {
      at++;
    }
    Optional<Parsed<Long>> number = number(at).or(() -> number(from));
    if (number.isEmpty()) {
      return List.of();
    }
    Optional<Parsed<String>> early =
        text.find("after", number.get().end()).filter(after -> text.has("unit", after.end()));
    List<Parsed<Phrase>> found = new ArrayList<>();
    for (Parsed<List<Target>> unit : units(early.map(Parsed::end).orElse(number.get().end()))) {
      Optional<Parsed<String>> after = text.find("after", unit.end());
      String bound = before.or(() -> early).or(() -> after).map(Parsed::value).orElse("");
      boolean strict = bound.equals("UNDER") || bound.equals("AT_LEAST");
      long rows = Math.max(0, number.get().value() - (strict ? 1 : 0));
      Sense sense =
          switch (bound) {
            case "AT_MOST", "UNDER" -> Sense.MET;
            case "OVER", "AT_LEAST" -> Sense.FAILED;
            default -> Sense.BARE;
          };
      int end = before.isEmpty() ? after.map(Parsed::end).orElse(unit.end()) : unit.end();
      found.add(
          new Parsed<>(new Test(new Condition.MaxRows(rows, false), sense, unit.value()), end));
    }
    return found;
  }

  /** What is counted. It must be rows or people: "3 retries" and "7 days" are no row caps. */
  private List<Parsed<List<Target>>> units(int at) {
    List<Parsed<List<Target>>> found = new ArrayList<>();
    if (text.has("unit", at)) {
      return List.of(new Parsed<>(List.of(), text.skip("unit", at)));
    }
    for (Parsed<List<Target>> things : nouns.things(at)) {
      if (things.value().isEmpty()) {
        continue;
      }
      if (text.has("unit", things.end())) {
        found.add(new Parsed<>(things.value(), text.skip("unit", things.end())));
      } else if (text.has("unit", things.end() - 1)
          || text.has("people", at)
          || things.value().get(0).kind() == Target.Kind.CLASS) {
        found.add(things);
      }
    }
    boolean rowsNamed = text.contains("rowword");
    if (rowsNamed && !text.isNoun(at) && !text.has("head", at) && !text.has("verb", at)) {
      found.add(new Parsed<>(List.of(), at));
    }
    return found;
  }

  private Optional<Parsed<Long>> number(int at) {
    Optional<Parsed<Long>> base =
        text.is(at, TokenType.NUMBER)
            ? Optional.ofNullable(Longs.tryParse(text.get(at).text()))
                .map(n -> new Parsed<>(n, at + 1))
            : text.find("number", at).map(word -> word.map(Long::parseLong));
    return base.filter(n -> n.value() <= MAX_NUMBER)
        .map(
            n ->
                text.find("scale", n.end())
                    .map(scale -> scale.map(s -> n.value() * Long.parseLong(s)))
                    .orElse(n));
  }

  private Optional<Parsed<Condition>> filter(int from, boolean afterWithout) {
    int lead = text.skip("filter", from);
    boolean split = text.is(from, "by") && text.slice(0, from).contains("filterverb");
    boolean announced = lead > from || split;
    int at = text.skip("det", split ? from + 1 : lead);
    if (!text.isNoun(at) || text.hasCue(Cue.CAP, at)) {
      return Optional.empty();
    }
    int nameEnd = text.has("filterhead", at + 1) ? at + 1 : Math.min(nouns.wordsEnd(at), at + 2);
    Parsed<List<String>> values = values(nameEnd);
    int end = text.skip("filterhead", values.end());
    boolean headed = end > values.end() && !text.is(end - 1, "column");
    boolean spelled = afterWithout && text.is(at, TokenType.NAME);
    // A bare WHERE needs a comparison after it, or "where possible" would be a filter.
    boolean loose = text.is(from, "where") && lead == from + 1 && values.value().isEmpty();
    if ((!announced && !headed && !spelled && values.value().isEmpty())
        || loose
        || text.is(at, "clause")) {
      return Optional.empty();
    }
    return Optional.of(
        new Parsed<>(new Condition.Filter(text.words(at, nameEnd), values.value()), end));
  }

  private Parsed<List<String>> values(int at) {
    if (text.is(at, "is") && text.is(at + 1, "null")) {
      return new Parsed<>(List.of("null"), at + 2);
    }
    boolean list = text.is(at, "in") && text.is(at + 1, "(");
    if (list || text.is(at, "=") || (text.is(at, "is") && text.is(at + 1, TokenType.STRING))) {
      for (Parsed<List<String>> values : text.list(at + (list ? 2 : 1), this::value)) {
        if (!list || text.is(values.end(), ")")) {
          return new Parsed<>(values.value(), values.end() + (list ? 1 : 0));
        }
      }
    }
    return new Parsed<>(List.of(), at);
  }

  private Optional<Parsed<String>> value(int at) {
    boolean constant =
        text.is(at, TokenType.NUMBER)
            || text.is(at, TokenType.STRING)
            || text.is(at, "true")
            || text.is(at, "false");
    return constant ? Optional.of(new Parsed<>(text.get(at).raw(), at + 1)) : Optional.empty();
  }
}
