package dev.sqlguard.features.constraint;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/** A run of tokens, with the look-ups and combinators that the grammar is written in. */
record Text(List<Token> tokens) {
  int size() {
    return tokens.size();
  }

  Token get(int at) {
    return tokens.get(at);
  }

  Text slice(int from, int to) {
    return new Text(tokens.subList(from, to));
  }

  boolean is(int at, Token.TokenType type) {
    return at < size() && get(at).type() == type;
  }

  boolean is(int at, String word) {
    return at >= 0 && at < size() && get(at).text().equals(word);
  }

  /** The longest phrase of a lexicon class that starts here. */
  Optional<Parsed<String>> find(String wordClass, int at) {
    List<Parsed<String>> all = Lexicon.all(wordClass, tokens, at);
    return all.isEmpty() ? Optional.empty() : Optional.of(all.get(0));
  }

  boolean has(String wordClass, int at) {
    return find(wordClass, at).isPresent();
  }

  /** The index after a phrase of the class, or {@code at} when none starts here. */
  int skip(String wordClass, int at) {
    return find(wordClass, at).map(Parsed::end).orElse(at);
  }

  boolean hasCue(Cue cue, int at) {
    return Lexicon.all("cue", tokens, at).stream().anyMatch(p -> p.value().equals(cue.name()));
  }

  boolean contains(String wordClass) {
    for (int at = 0; at < size(); at++) {
      if (has(wordClass, at)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the token may be part of a name. */
  boolean isNoun(int at) {
    return is(at, Token.TokenType.NAME)
        || (is(at, Token.TokenType.WORD) && !Lexicon.reserved(get(at).text()));
  }

  /** Items joined by commas, "and" or "or": the longest list first, then each shorter one. */
  <T> List<Parsed<List<T>>> list(int at, IntFunction<Optional<Parsed<T>>> item) {
    List<Parsed<List<T>>> lists = new ArrayList<>();
    List<T> items = new ArrayList<>();
    Optional<Parsed<T>> next = item.apply(at);
    while (next.isPresent()) {
      int end = next.get().end();
      items.add(next.get().value());
      lists.add(0, new Parsed<>(List.copyOf(items), end));
      next = has("and", end) ? item.apply(skip("and", end)) : Optional.empty();
    }
    return lists;
  }

  /** The words from {@code from} up to {@code to}, as written. */
  String words(int from, int to) {
    return String.join(" ", tokens.subList(from, to).stream().map(Token::raw).toList());
  }
}
