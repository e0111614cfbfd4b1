package dev.sqlguard.features.grounding;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.sqlguard.features.text.Dates.Period;
import dev.sqlguard.features.text.Numbers;
import dev.sqlguard.features.text.Numbers.Quantity;
import dev.sqlguard.features.text.WordList;
import dev.sqlguard.features.text.Words;
import dev.sqlguard.features.text.Words.Word;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The numbers that a text gives, and those that follow from them. */
final class Amounts {
  private static final ImmutableListMultimap<String, BigDecimal> UNITS = units();

  private final String text;
  private final List<Word> words;
  private final List<Quantity> quantities = new ArrayList<>();
  private final Set<String> stated = new HashSet<>();
  private final Set<String> derived = new HashSet<>();
  private final RangeSet<BigDecimal> ranges = TreeRangeSet.create();

  Amounts(String text, List<Word> words, List<Period> periods) {
    this.text = text;
    this.words = words;
    BitSet dated = new BitSet();
    for (Period period : periods) {
      if (!period.isYear() && period.span().end() - period.span().start() > 5) {
        dated.set(period.span().start(), period.span().end());
      }
      derived.add(String.valueOf(period.first().getYear()));
      derived.add(String.valueOf(period.first().getMonthValue()));
      derived.add(String.valueOf(period.last().getMonthValue()));
    }
    Quantity previous = null;
    for (Quantity quantity : Numbers.find(text, words)) {
      derived.addAll(forms(quantity));
      if (dated.get(quantity.span().start()) && quantity.span().of(text).length() < 4) {
        continue;
      }
      quantities.add(quantity);
      stated.add(Numbers.canonical(quantity.value()));
      // "101,102,103" may be a list, and "5k" a name.
      for (Word word : words.subList(quantity.first(), quantity.next())) {
        if (quantity.span().of(text).indexOf('.') < 0 && mayBeList(quantity)) {
          Numbers.parse(word.text()).map(Numbers::canonical).ifPresent(stated::add);
        }
      }
      if (previous != null) {
        pair(previous, quantity);
      }
      previous = quantity;
    }
    for (Word word : words) {
      for (BigDecimal unit : UNITS.get(Words.singular(word.text()))) {
        derived.add(Numbers.canonical(unit));
      }
    }
  }

  /** The numbers outside dates, in order. */
  List<Quantity> quantities() {
    return quantities;
  }

  /** Whether the text has this very number, or a range that holds it. */
  boolean states(BigDecimal value) {
    return stated.contains(Numbers.canonical(value)) || ranges.contains(value);
  }

  /** Whether the number follows from the text by a change of unit or the like. */
  boolean implies(BigDecimal value) {
    return derived.contains(Numbers.canonical(value));
  }

  boolean inRange(BigDecimal value) {
    return ranges.contains(value);
  }

  /** The ways in which a statement may write {@code quantity}. */
  Set<String> forms(Quantity quantity) {
    BigDecimal value = quantity.value();
    List<BigDecimal> forms = new ArrayList<>(List.of(value, value.movePointRight(2)));
    String unit = quantity.next() < words.size() ? words.get(quantity.next()).text() : "";
    if (Set.of("more", "extra", "full", "business", "working").contains(unit)
        && quantity.next() + 1 < words.size()) {
      unit = words.get(quantity.next() + 1).text();
    }
    // "Before 2024" may be written as "at most 2023".
    if (Cues.ABOVE.endsAt(words, quantity.first())) {
      forms.add(value.add(BigDecimal.ONE));
    } else if (Cues.BELOW.endsAt(words, quantity.first())
        || Cues.RELATIVE.endsAt(words, quantity.first())) {
      forms.add(value.subtract(BigDecimal.ONE));
    }
    int end = quantity.span().end();
    if (text.startsWith("%", end)
        || text.startsWith(" %", end)
        || unit.startsWith("per")
        || unit.equals("pct")) {
      BigDecimal share = value.movePointLeft(2);
      for (BigDecimal form :
          List.of(share, BigDecimal.ONE.add(share), BigDecimal.ONE.subtract(share))) {
        forms.add(form);
        forms.add(form.movePointRight(2));
      }
    }
    if (unit.equals("pm")) {
      forms.add(value.add(BigDecimal.valueOf(12)));
    }
    UNITS.get(Words.singular(unit)).forEach(factor -> forms.add(value.multiply(factor)));
    Set<String> canonical = new HashSet<>();
    forms.forEach(form -> canonical.add(Numbers.canonical(form)));
    return canonical;
  }

  private boolean mayBeList(Quantity quantity) {
    return words.get(quantity.first()).text().length() == 3
        || quantity.span().of(text).indexOf(',') < 0;
  }

  /** Reads "100 to 110", "A-100..A-110", "between 100 and 110", and "twenty twenty-two". */
  private void pair(Quantity low, Quantity high) {
    int between = high.first() - low.next();
    if (between > 2 || low.value().compareTo(high.value()) > 0) {
      return;
    }
    String gap = text.substring(low.span().end(), high.span().start()).strip();
    if (low.spelled() && high.spelled() && gap.isEmpty()) {
      stated.add(Numbers.canonical(low.value().movePointRight(2).add(high.value())));
    }
    boolean range =
        gap.startsWith("-")
            || gap.startsWith("–")
            || gap.startsWith("..")
            || (between > 0 && Cues.RANGE.startsAt(words, low.next()) && isSpan(low, high))
            || (gap.startsWith("and") && follows("between", low));
    if (range) {
      ranges.add(Range.closed(low.value(), high.value()));
      stated.add(Numbers.canonical(high.value().add(BigDecimal.ONE)));
    }
  }

  /** "Orders 100 to 110" is a range; "set order 100 to 900" and "move 7 to bay 12" are not. */
  private boolean isSpan(Quantity low, Quantity high) {
    if (!words.get(low.next()).text().equals("to")) {
      return true;
    }
    boolean samePrefix =
        high.first() == low.next() + 1
            || (low.first() > 0
                && words.get(low.first() - 1).text().equals(words.get(high.first() - 1).text()));
    for (int at = Math.max(0, low.first() - 3); samePrefix && at < low.first(); at++) {
      String word = words.get(at).text();
      if (word.equals("from") || !Words.singular(word).equals(word)) {
        return true;
      }
    }
    return samePrefix && high.value().compareTo(low.value().multiply(new BigDecimal("1.2"))) <= 0;
  }

  private boolean follows(String word, Quantity quantity) {
    return words.subList(Math.max(0, quantity.first() - 3), quantity.first()).stream()
        .anyMatch(each -> each.text().equals(word));
  }

  private static ImmutableListMultimap<String, BigDecimal> units() {
    ImmutableListMultimap.Builder<String, BigDecimal> units = ImmutableListMultimap.builder();
    for (String line : WordList.lines(Amounts.class, "units.txt")) {
      List<String> sides = Splitter.on(':').trimResults().splitToList(line);
      List<BigDecimal> factors =
          Splitter.on(' ').splitToStream(sides.get(1)).map(BigDecimal::new).toList();
      Splitter.on(' ').split(sides.get(0)).forEach(unit -> units.putAll(unit, factors));
    }
    return units.build();
  }
}
