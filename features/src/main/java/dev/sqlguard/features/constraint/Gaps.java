package dev.sqlguard.features.constraint;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;

/** Says which words can fill a gap of a paraphrase. */
final class Gaps {
  /** Cues that can move about without changing what a clause demands. */
  private static final Set<Cue> FORCELESS =
      EnumSet.of(
          Cue.COMMA, Cue.TOUCHING, Cue.PER_STATEMENT, Cue.PER_TASK, Cue.EVERYWHERE, Cue.HAVE);

  private final Text text;
  private final Map<String, List<Integer>> known = new HashMap<>();

  Gaps(Text text) {
    this.text = text;
  }

  /** Each index at which the gap can end if it starts at {@code at}, the furthest first. */
  List<Integer> ends(String gap, int at) {
    return at >= text.size() ? List.of() : known.computeIfAbsent(gap + at, unused -> find(gap, at));
  }

  private List<Integer> find(String gap, int at) {
    return switch (gap) {
      // "This login" is whoever was given the constraint, and no table.
      case "{X}", "{Y}" ->
          text.is(at, "this") ? List.of() : endsOf(new NounGrammar(text).things(at));
      case "{V}" -> endsOf(text.list(at, next -> text.find("verb", next)));
      case "{W}" -> run(at, next -> next < new ConsentGrammar(text).approver(at));
      case "{A}" -> run(at, this::forceless);
      case "{R}" -> run(at, next -> forceless(next) || text.hasCue(Cue.EXCEPT, next));
      case "{Z}" -> run(at, next -> true);
      default -> ofClass(gap.substring(1, gap.length() - 1), at);
    };
  }

  private List<Integer> ofClass(String name, int at) {
    boolean cue = name.startsWith("cue.");
    return endsOf(
        Lexicon.all(cue ? "cue" : name, text.tokens(), at).stream()
            .filter(phrase -> !cue || name.equals("cue." + phrase.value()))
            .toList());
  }

  private boolean forceless(int at) {
    return Lexicon.all("cue", text.tokens(), at).stream()
        .allMatch(cue -> FORCELESS.contains(Cue.valueOf(cue.value())));
  }

  private List<Integer> run(int from, IntPredicate fits) {
    List<Integer> ends = new ArrayList<>();
    for (int at = from; at < text.size() && fits.test(at); at++) {
      ends.add(0, at + 1);
    }
    return ends;
  }

  private static List<Integer> endsOf(List<? extends Parsed<?>> phrases) {
    return phrases.stream().map(phrase -> phrase.end()).distinct().toList();
  }
}
