package dev.sqlguard.features.constraint;

import com.google.common.base.Splitter;
import dev.sqlguard.features.constraint.Deed.Kind;
import dev.sqlguard.features.text.WordList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which deeds each verb covers, from {@code verbs.txt}. */
final class Coverage {
  private static final Map<Verb, Set<Kind>> SURE = new EnumMap<>(Verb.class);
  private static final Map<Verb, Set<Kind>> POSSIBLE = new EnumMap<>(Verb.class);

  static {
    for (String line : WordList.lines(Coverage.class, "verbs.txt")) {
      int colon = line.indexOf(':');
      Set<Kind> sure = EnumSet.noneOf(Kind.class);
      Set<Kind> possible = EnumSet.noneOf(Kind.class);
      Set<Kind> into = sure;
      for (String word : Splitter.on(' ').omitEmptyStrings().split(line.substring(colon + 1))) {
        if (word.equals("?")) {
          into = possible;
        } else if (word.startsWith("@")) {
          into.addAll(sure(List.of(Verb.valueOf(word.substring(1)))));
        } else {
          into.add(Kind.valueOf(word));
        }
      }
      SURE.put(Verb.valueOf(line.substring(0, colon)), sure);
      POSSIBLE.put(Verb.valueOf(line.substring(0, colon)), possible);
    }
  }

  private Coverage() {}

  /** Whether the verb is a piece of SQL, which {@link Syntax} looks for. */
  static boolean isSyntax(Verb verb) {
    return !SURE.containsKey(verb);
  }

  static Truth of(Verb verb, Kind kind) {
    if (SURE.getOrDefault(verb, Set.of()).contains(kind)) {
      return Truth.YES;
    }
    return Truth.maybeIf(POSSIBLE.getOrDefault(verb, Set.of()).contains(kind));
  }

  /** Whether some deed may fall under both lists. */
  static boolean overlap(List<Verb> a, List<Verb> b) {
    return a.isEmpty()
        || b.isEmpty()
        || !Collections.disjoint(a, b)
        || !Collections.disjoint(sure(a), sure(b));
  }

  /** Whether all that {@code b} covers falls under {@code a}. */
  static boolean covers(List<Verb> a, List<Verb> b) {
    return a.isEmpty() || (!b.isEmpty() && sure(a).containsAll(sure(b)));
  }

  private static Set<Kind> sure(List<Verb> verbs) {
    Set<Kind> kinds = EnumSet.noneOf(Kind.class);
    verbs.forEach(verb -> kinds.addAll(SURE.getOrDefault(verb, Set.of())));
    return kinds;
  }
}
