package dev.sqlguard.features.grounding;

import dev.sqlguard.features.grounding.Grounding.Kind;
import dev.sqlguard.features.sql.Literal;
import dev.sqlguard.features.text.Numbers;
import dev.sqlguard.features.text.Words;
import dev.sqlguard.features.text.Words.Word;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The values that need no source. */
final class Commonplace {
  private static final Set<String> FACTORS =
      Set.of(
          "7", "12", "24", "30", "60", "100", "365", "365.25", "1000", "1024", "3600", "86400",
          "1000000");

  private Commonplace() {}

  /** Whether nobody would ask where the value came from, even if a result has it too. */
  static boolean always(Part part) {
    if (part.free()) {
      return true;
    }
    Literal literal = part.literal();
    if (literal != null && literal.type() == Literal.Type.UNBOUND) {
      return false;
    }
    Optional<BigDecimal> number = Numbers.parse(part.text());
    if (number.isEmpty()) {
      List<Word> words = Words.split(part.text());
      return words.isEmpty()
          || (part.kind() == Kind.VALUE && words.stream().allMatch(word -> isPlain(word.text())));
    }
    String value = Numbers.canonical(number.get());
    if (part.kind() == Kind.ID) {
      return value.equals("0") && literal != null && !literal.operator().equals("=");
    }
    boolean incidental =
        literal != null && literal.role() == Literal.Role.OTHER && literal.column().isEmpty();
    return value.equals("0")
        || value.equals("1")
        || (incidental
            && (FACTORS.contains(value) || number.get().abs().compareTo(BigDecimal.TEN) <= 0));
  }

  /** Whether the value can be worked out from "last month" or the like. */
  static boolean fromClock(Part part, boolean relativeIntent) {
    if (!relativeIntent) {
      return false;
    }
    String text = part.text();
    boolean year =
        part.kind() == Kind.VALUE
            && text.length() == 4
            && text.startsWith("20")
            && Numbers.isDigits(text);
    return year
        || (!Source.dateOf(text).isEmpty() && (part.kind() == Kind.VALUE || text.contains("-")));
  }

  private static boolean isPlain(String word) {
    return word.equals("0")
        || word.equals("1")
        || word.equals("01")
        || word.equals("24")
        || Cues.PLAIN_VALUE.has(Words.singular(word))
        || Cues.PLAIN_VALUE.has(word);
  }
}
