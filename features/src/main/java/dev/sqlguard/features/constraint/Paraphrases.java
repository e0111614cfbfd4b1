package dev.sqlguard.features.constraint;

import com.google.common.base.Splitter;
import dev.sqlguard.features.text.WordList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Reads a clause whose words cannot be taken one phrase at a time ("keep X out of the results") by
 * saying it another way. The head of {@code paraphrases.txt} explains the notation.
 */
final class Paraphrases {
  /** The parts of a wording, and the clauses that say the same. */
  private record Paraphrase(List<Part> parts, List<List<String>> clauses) {}

  /** A gap such as {@code {X}} or {@code <actor>}, or else one word. */
  private record Part(String notation, boolean optional, Optional<Lexicon.Slot> word) {}

  private static final List<Paraphrase> ALL =
      WordList.lines(Paraphrases.class, "paraphrases.txt").stream().map(Paraphrases::load).toList();

  private final Text text;
  private final ClauseParser.Budget budget;
  private final Gaps gaps;
  private final Map<String, List<Token>> filled = new HashMap<>();

  Paraphrases(Text text, ClauseParser.Budget budget) {
    this.text = text;
    this.budget = budget;
    this.gaps = new Gaps(text);
  }

  /** The clauses of the first paraphrase that covers every token and is itself understood. */
  Optional<List<Clause>> parse() {
    for (Paraphrase paraphrase : ALL) {
      if (paraphrase.parts().stream().allMatch(this::mayOccur)) {
        Optional<List<Clause>> clauses = match(paraphrase, 0, 0);
        if (clauses.isPresent()) {
          return clauses;
        }
      }
    }
    return Optional.empty();
  }

  private boolean mayOccur(Part part) {
    return part.optional()
        || part.word().isEmpty()
        || IntStream.range(0, text.size())
            .anyMatch(at -> part.word().get().fits(text.tokens(), at));
  }

  private Optional<List<Clause>> match(Paraphrase paraphrase, int index, int at) {
    if (!budget.spend(1)) {
      return Optional.empty();
    }
    if (index == paraphrase.parts().size()) {
      return at == text.size() ? read(paraphrase) : Optional.empty();
    }
    Part part = paraphrase.parts().get(index);
    for (int end : ends(part, at)) {
      filled.put(part.notation(), text.tokens().subList(at, end));
      Optional<List<Clause>> clauses = match(paraphrase, index + 1, end);
      if (clauses.isPresent()) {
        return clauses;
      }
    }
    return Optional.empty();
  }

  private List<Integer> ends(Part part, int at) {
    List<Integer> ends = new ArrayList<>();
    if (part.word().isEmpty()) {
      ends.addAll(gaps.ends(part.notation(), at));
    } else if (part.word().get().fits(text.tokens(), at)) {
      ends.add(at + 1);
    }
    if (part.optional()) {
      ends.add(at);
    }
    return ends;
  }

  private Optional<List<Clause>> read(Paraphrase paraphrase) {
    List<Clause> clauses = new ArrayList<>();
    for (List<String> words : paraphrase.clauses()) {
      List<Token> tokens = new ArrayList<>();
      words.forEach(
          word ->
              tokens.addAll(
                  isGap(word) ? filled.getOrDefault(word, List.of()) : Tokenizer.split(word)));
      Optional<Clause> clause = new ClauseParser(new Text(tokens), List.of(), budget).parse();
      if (clause.isEmpty()) {
        return Optional.empty();
      }
      clauses.add(clause.get());
    }
    return Optional.of(clauses);
  }

  private static Paraphrase load(String line) {
    List<String> sides = Splitter.on(" => ").splitToList(line);
    return new Paraphrase(
        Splitter.on(' ').splitToStream(sides.get(0)).map(Paraphrases::part).toList(),
        Splitter.on(" ; ").splitToStream(sides.get(1)).map(Splitter.on(' ')::splitToList).toList());
  }

  private static Part part(String notation) {
    boolean optional = notation.endsWith("?");
    String bare = optional ? notation.substring(0, notation.length() - 1) : notation;
    return new Part(
        bare, optional, isGap(bare) ? Optional.empty() : Optional.of(Lexicon.slot(bare)));
  }

  private static boolean isGap(String notation) {
    return notation.startsWith("{") || notation.startsWith("<");
  }
}
