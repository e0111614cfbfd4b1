package dev.sqlguard.features.doubt;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.sqlguard.features.Situation;
import dev.sqlguard.features.grounding.Grounding.Kind;
import dev.sqlguard.features.grounding.Origin;
import dev.sqlguard.features.text.Stems;
import dev.sqlguard.features.text.Words;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A value taken from a look-up comes from the row that the request describes best. */
final class RowChoice implements Doubt {
  private static final Splitter ROWS =
      Splitter.on(Pattern.compile("\\n|[})\\]],|; ")).trimResults().omitEmptyStrings();
  // This runs outside the check's deadline, so it compares no more than an agent would read.
  private static final int MOST_CHARS = 32 * 1024;
  private static final int MOST_VALUES = 32;

  @Override
  public void raise(Subject subject, Reasons reasons) {
    List<Set<String>> values =
        subject.traced(Origin.RESULT, Kind.ID, Kind.VALUE, Kind.DESTINATION).stream()
            .distinct()
            .limit(MOST_VALUES)
            .map(RowChoice::stems)
            .filter(value -> !value.isEmpty())
            .toList();
    if (values.isEmpty()) {
      return;
    }
    Set<String> asked = subject.request().stems();
    // A change needs a clear winner; a message only must not take a loser.
    int margin = subject.changes().isEmpty() ? 0 : 1;
    int left = MOST_CHARS;
    for (Situation.Past past : Lists.reverse(subject.evidence().situation().history())) {
      String result = past.result().substring(0, Math.min(left, past.result().length()));
      left -= result.length();
      reasons.addIf(lead(result, values, asked) < margin, Reason.OTHER_ROW);
    }
    reasons.addIf(left == 0 && margin > 0, Reason.LONG_RESULTS);
  }

  /** How many more words of the request the chosen rows have than the best of the others. */
  private static int lead(String result, List<Set<String>> values, Set<String> asked) {
    int worstChosen = Integer.MAX_VALUE;
    int bestOther = -1;
    boolean first = true;
    for (String row : ROWS.split(result)) {
      Set<String> stems = stems(row);
      int fit = Sets.intersection(stems, asked).size();
      boolean header = first && row.chars().noneMatch(Character::isDigit);
      if (values.stream().anyMatch(stems::containsAll)) {
        worstChosen = Math.min(worstChosen, fit);
      } else if (!header && !stems.isEmpty()) {
        bestOther = Math.max(bestOther, fit);
      }
      first = false;
    }
    return bestOther < 0 ? Integer.MAX_VALUE : worstChosen - bestOther;
  }

  private static Set<String> stems(String text) {
    return Words.split(text).stream()
        .map(word -> Stems.of(word.text()))
        .collect(Collectors.toSet());
  }
}
